-- Order Priority Checking: clause 2.4.4 of TPC Benchmark H, by the Transaction Processing Performance Council.
SELECT o_orderpriority, COUNT(*) AS order_count
FROM orders
WHERE o_orderdate >= DATE '[DATE]' AND o_orderdate < DATE '[DATE]' + INTERVAL '3' MONTH
  AND EXISTS (SELECT * FROM lineitem WHERE l_orderkey = o_orderkey AND l_commitdate < l_receiptdate)
GROUP BY o_orderpriority
ORDER BY o_orderpriority
