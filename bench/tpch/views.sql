-- Views for TPC-H on encrypted tables. None holds a constant of a query. Run: ./tacit sql < bench/tpch/views.sql

-- Q1. The client makes price * (1 - discount) * (1 + tax) from these sums, so that the ones stay hidden.
CREATE MATERIALIZED VIEW daily_pricing AS
SELECT l_returnflag, l_linestatus, l_shipdate, COUNT(*) AS items, SUM(l_quantity) AS quantity,
       SUM(l_extendedprice) AS price, SUM(l_discount) AS discount,
       SUM(l_extendedprice * l_discount) AS rebate, SUM(l_extendedprice * l_tax) AS tax,
       SUM(l_extendedprice * l_discount * l_tax) AS tax_rebate
FROM lineitem
GROUP BY l_returnflag, l_linestatus, l_shipdate;

-- Q4
CREATE MATERIALIZED VIEW late_orders AS
SELECT o_orderdate, o_orderpriority
FROM orders
WHERE EXISTS (SELECT * FROM lineitem WHERE l_orderkey = o_orderkey AND l_commitdate < l_receiptdate);

-- Q5
CREATE MATERIALIZED VIEW domestic_items AS
SELECT r_name, n_name, o_orderdate, l_extendedprice, l_discount
FROM lineitem, orders, customer, supplier, nation, region
WHERE l_orderkey = o_orderkey AND c_custkey = o_custkey AND l_suppkey = s_suppkey
  AND c_nationkey = s_nationkey AND s_nationkey = n_nationkey AND n_regionkey = r_regionkey;

-- Q8
CREATE MATERIALIZED VIEW traded_items AS
SELECT r_name, n2.n_name AS seller, p_type, o_orderdate, l_extendedprice, l_discount
FROM lineitem, orders, customer, nation n1, region, supplier, nation n2, part
WHERE l_orderkey = o_orderkey AND o_custkey = c_custkey AND c_nationkey = n1.n_nationkey
  AND n1.n_regionkey = r_regionkey AND s_suppkey = l_suppkey AND s_nationkey = n2.n_nationkey
  AND p_partkey = l_partkey;

-- Q12
CREATE MATERIALIZED VIEW ordered_items AS
SELECT o_orderpriority, l_shipmode, l_receiptdate,
       l_commitdate < l_receiptdate AS received_late, l_shipdate < l_commitdate AS shipped_early
FROM lineitem, orders
WHERE o_orderkey = l_orderkey;

-- Q14, Q17 and Q19
CREATE MATERIALIZED VIEW part_items AS
SELECT p_type, p_brand, p_container, p_size, l_shipdate, l_shipmode, l_shipinstruct, l_quantity,
       l_extendedprice, l_discount,
       (SELECT SUM(l_quantity) FROM lineitem WHERE l_partkey = p_partkey) AS part_quantity,
       (SELECT COUNT(*) FROM lineitem WHERE l_partkey = p_partkey) AS part_count
FROM lineitem, part
WHERE l_partkey = p_partkey;
