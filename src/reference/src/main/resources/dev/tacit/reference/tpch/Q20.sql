-- Potential Part Promotion: clause 2.4.20 of TPC Benchmark H, by the Transaction Processing Performance Council.
SELECT s_name, s_address
FROM supplier, nation
WHERE s_suppkey IN (
    SELECT ps_suppkey
    FROM partsupp
    WHERE ps_partkey IN (SELECT p_partkey FROM part WHERE p_name LIKE '[COLOR]%')
      AND ps_availqty > (
        SELECT 0.5 * SUM(l_quantity)
        FROM lineitem
        WHERE l_partkey = ps_partkey AND l_suppkey = ps_suppkey
          AND l_shipdate >= DATE '[DATE]' AND l_shipdate < DATE '[DATE]' + INTERVAL '1' YEAR))
  AND s_nationkey = n_nationkey AND n_name = '[NATION]'
ORDER BY s_name
