-- Fills, indexes, joins and groups a table in memory.
CREATE TABLE t(id INTEGER PRIMARY KEY, kind INTEGER, name TEXT, price REAL);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 40000)
INSERT INTO t SELECT i, i * 7919 % 211, printf('%x', i * 2654435761 % 1000003), i % 977 / 8.0 FROM n;
CREATE INDEX by_name ON t(name);
SELECT kind, count(*), avg(price), max(name) FROM t GROUP BY kind;
SELECT count(*), sum(b.price) FROM t a JOIN t b ON b.name = substr(a.name, 2);
UPDATE t SET price = price * 1.5 WHERE name LIKE '%a_c%';
SELECT total(price) FROM t;
