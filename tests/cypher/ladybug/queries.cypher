// One query a line. $hub is much called and $root calls much. Ladybug lets a pattern take an edge
// twice, so its variable lengths get TRAIL, and a `ladybug:` line gives what else it needs.
// Version 0.22 also miscounts some joins of several relationships, so those are asked in stages.

// Nodes and conditions
MATCH (s) RETURN count(*)
MATCH (s:Symbol) RETURN s.kind, count(*)
MATCH (s:Function) RETURN s.id, s.line
  ladybug: MATCH (s {kind: 'function'}) RETURN s.id, s.line
MATCH (s:Class|Struct|Enum) RETURN s.id
  ladybug: MATCH (s) WHERE s.kind IN ['class', 'struct', 'enum'] RETURN s.id
MATCH (s {id: $hub}) RETURN s.name, s.path, s.end_line, s.language, s.parent, s.is_test, s.is_exported
MATCH (s) WHERE s.name IN ['new', 'get', 'run', 'render', 'total'] RETURN s.id
MATCH (s) WHERE s.name STARTS WITH 're' AND NOT s.name ENDS WITH 'd' RETURN s.id
MATCH (s) WHERE s.path CONTAINS 'test' OR s.line > 300 RETURN count(*)
MATCH (s) WHERE s.is_test XOR s.is_exported RETURN count(*)
MATCH (s) WHERE s.name =~ '[a-z]+_?[a-z]{2}' RETURN s.id
MATCH (s) WHERE s.parent IS NULL RETURN s.path
MATCH (s) WHERE s.end_line - s.line >= 30 AND s.kind <> 'file' RETURN s.id
MATCH (s), (p) WHERE p.id = s.parent AND p.kind <> 'file' RETURN p.id, count(s)
MATCH (a {id: $hub}), (b) WHERE b.path = a.path AND b.line > a.line RETURN b.id

// One hop
MATCH ()-[r]->() RETURN r.kind, r.confidence, count(*)
MATCH ()-[r:CALLS]->() RETURN count(r)
MATCH (a)-[r:CALLS]->(b {id: $hub}) RETURN a.id, r.line, r.name
MATCH (a {id: $root})-[:CALLS]->(b) RETURN b.id
MATCH (a {id: $hub})<-[:CALLS|REFERENCES]-(b) RETURN DISTINCT b.path
MATCH (a {id: $root})-[r]-(b) WHERE a.id <> b.id RETURN b.id, r.kind, r.line
MATCH (a)-[:CALLS {confidence: 'inferred'}]->(b) RETURN count(DISTINCT b.id)
MATCH (a)-[:CALLS]->(a) RETURN DISTINCT a.id
MATCH (a)-[:IMPORTS]->(b) RETURN a.path, b.path
MATCH (a)-[:EXTENDS|IMPLEMENTS|OVERRIDES]->(b) RETURN a.id, b.id
MATCH (a)-[r:CALLS]->(b) WHERE a.path <> b.path AND r.line < 60 RETURN a.id, b.id, r.line
MATCH (a)-[r]->(b {id: $hub}) RETURN type(r), count(*)
  ladybug: MATCH (a)-[r]->(b {id: $hub}) RETURN label(r), count(*)

// Several hops
MATCH (a)-[:CALLS]->()-[:REFERENCES]->(c) RETURN count(*)
MATCH (a)-[:CALLS]->()-[:CALLS]->(c) RETURN count(*)
  ladybug: MATCH (a)-[r:CALLS]->()-[s:CALLS]->(c) WHERE id(r) <> id(s) RETURN count(*)
MATCH (a {id: $root})-[:CALLS]->()-[:CALLS]->()-[:CALLS]->(d) RETURN d.id, count(*)
  ladybug: MATCH (a {id: $root})-[:CALLS* TRAIL 3..3]->(d) RETURN d.id, count(*)
MATCH (a)-[:CALLS]->(b)-[:CALLS]->(c)-[:CALLS]->(d {id: $hub}) RETURN DISTINCT a.id, c.id
  ladybug: MATCH (a)-[r:CALLS]->(b)-[s:CALLS]->(c)-[t:CALLS]->(d {id: $hub}) WHERE id(r) <> id(s) AND id(s) <> id(t) AND id(r) <> id(t) RETURN DISTINCT a.id, c.id
MATCH (a {id: $root})-[:CALLS]->(b)<-[:CALLS]-(c) RETURN c.id, count(*)
  ladybug: MATCH (a {id: $root})-[r:CALLS]->(b)<-[s:CALLS]-(c) WHERE id(r) <> id(s) RETURN c.id, count(*)
MATCH (a {id: $root})-[:CALLS]->(b) MATCH (b)<-[:CALLS]-(c) RETURN c.id, count(*)
MATCH (a)-[:IMPORTS]->(b)-[:IMPORTS]->(a) WHERE a.path < b.path RETURN DISTINCT a.path, b.path
MATCH (a)-[:CALLS]->(b)-[:CALLS]->(c), (a)-[:CALLS]->(c) WHERE a.id <> b.id AND b.id <> c.id RETURN count(*)
  ladybug: MATCH (a)-[:CALLS]->(b)-[:CALLS]->(c) WHERE a.id <> b.id AND b.id <> c.id WITH a.id AS x, c.id AS y, count(*) AS n MATCH (d)-[:CALLS]->(e) WHERE d.id = x AND e.id = y RETURN coalesce(sum(n), 0)
MATCH (a)-[:CALLS]->(b {id: $hub}), (a)-[:REFERENCES]->(c) RETURN c.kind, count(*)
  ladybug: MATCH (a)-[:CALLS]->(b {id: $hub}) WITH a, count(*) AS n MATCH (a)-[:REFERENCES]->(c) WITH a.id AS x, n, c.kind AS kind, count(*) AS m RETURN kind, sum(n * m)
MATCH (a)-[:CALLS]->(b)<-[:OVERRIDES]-(c) RETURN DISTINCT a.id, c.id

// Variable lengths and paths
MATCH (a {id: $root})-[:CALLS*1..3]->(b) RETURN DISTINCT b.id
MATCH (a)-[:CALLS*1..3]->(b {id: $hub}) RETURN DISTINCT a.id
MATCH (a {id: $root})-[:CALLS*1..4]->(b) RETURN count(*)
MATCH (a)-[:CALLS*1..4]->(b {id: $hub}) RETURN a.path, count(*)
MATCH (a {id: $root})-[:CALLS*2..3]->(b) RETURN DISTINCT b.id
MATCH (a {id: $root})-[:CALLS*2..2]->(b) RETURN b.id
MATCH (a {id: $root})-[:CALLS*0..1]->(b) RETURN DISTINCT b.id
MATCH (a {id: $root})-[:CALLS|REFERENCES*1..2]->(b) RETURN b.kind, count(DISTINCT b.id)
MATCH (a {id: $root})-[:CALLS*1..2]-(b) WHERE b.id <> $root RETURN count(DISTINCT b.id)
MATCH (a)-[:IMPORTS*1..2]->(b) RETURN count(*)
MATCH (a)-[:EXTENDS|IMPLEMENTS*1..4]->(b) RETURN a.id, b.id
MATCH (a {id: $root})-[:CALLS*1..2]->(b)-[:REFERENCES]->(c) RETURN DISTINCT c.id
MATCH p = (a {id: $root})-[:CALLS*1..3]->(b) RETURN length(p), count(*)
MATCH p = (a {id: $root})-[:CALLS*1..2]->(b) RETURN [n IN nodes(p) | n.name]
  ladybug: MATCH p = (a {id: $root})-[:CALLS* TRAIL 1..2]->(b) RETURN properties(nodes(p), 'name')
MATCH p = (a {id: $root})-[:CALLS*1..3]->(b) WHERE all(r IN relationships(p) WHERE r.confidence = 'exact') RETURN DISTINCT b.id
  ladybug: MATCH (a {id: $root})-[:CALLS* TRAIL 1..3 (r, _ | WHERE r.confidence = 'exact')]->(b) RETURN DISTINCT b.id
MATCH p = shortestPath((a {id: $root})-[:CALLS*..9]->(b)) WHERE a <> b RETURN b.id, length(p)
  ladybug: MATCH p = (a {id: $root})-[:CALLS* SHORTEST 1..9]->(b) RETURN b.id, length(p)
MATCH p = shortestPath((a {id: $root})-[:CALLS*..4]-(b)) RETURN length(p), count(*)
  ladybug: MATCH p = (a {id: $root})-[:CALLS* SHORTEST 1..4]-(b) RETURN length(p), count(*)
MATCH p = allShortestPaths((a)-[:CALLS*..3]->(b {id: $hub})) WHERE a <> b RETURN a.id, count(*)
  ladybug: MATCH p = (b {id: $hub})<-[:CALLS* ALL SHORTEST 1..3]-(a) RETURN a.id, count(*)

// Optional matches and patterns as conditions
MATCH (s {kind: 'function'}) OPTIONAL MATCH (c)-[:CALLS]->(s) RETURN s.id, count(c.id)
MATCH (s {kind: 'method'}) OPTIONAL MATCH (s)-[:OVERRIDES]->(b) RETURN s.id, b.id
MATCH (a {id: $root})-[:CALLS]->(b) OPTIONAL MATCH (b)-[:CALLS]->(c) WHERE c.path <> b.path RETURN b.id, c.id
MATCH (s {kind: 'function'}) WHERE NOT (s)<-[:CALLS]-() RETURN s.id
MATCH (s) WHERE (s)-[:CALLS]->({id: $hub}) RETURN s.id
MATCH (s) WHERE EXISTS { MATCH (s)-[:CALLS]->(t) WHERE t.path <> s.path } AND s.kind = 'method' RETURN s.id
MATCH (s {kind: 'file'}) RETURN s.path, COUNT { MATCH (s)<-[:IMPORTS]-() }

// Aggregates, order and several parts
MATCH (a)-[:CALLS]->(b) RETURN b.id, count(DISTINCT a.id) AS n ORDER BY n DESC, b.id LIMIT 20
MATCH (s) RETURN s.kind, min(s.line), max(s.end_line), sum(s.line), min(s.name)
MATCH (s) RETURN s.kind, toInteger(floor(avg(s.end_line - s.line) * 100))
  ladybug: MATCH (s) RETURN s.kind, cast(floor(avg(s.end_line - s.line) * 100) AS INT64)
MATCH (a)-[:CALLS]->(b) RETURN a.path, size(collect(DISTINCT b.path))
MATCH (s) RETURN s.id ORDER BY s.end_line - s.line DESC, s.id SKIP 7 LIMIT 15
MATCH (s) RETURN DISTINCT s.language, s.kind ORDER BY s.language DESC, s.kind
MATCH (a)-[:CALLS]->(b) WITH b, count(*) AS n WHERE n > 3 RETURN b.id, n
MATCH (a)-[:CALLS]->(b) WITH a, count(*) AS n ORDER BY n DESC, a.id LIMIT 5 MATCH (a)-[:REFERENCES]->(c) RETURN a.id, c.id
MATCH (a)-[:CALLS]->(b) WITH DISTINCT a.path AS x, b.path AS y WITH x, count(*) AS n RETURN n, count(*)
MATCH (a {id: $root})-[:CALLS]->(b) WITH collect(b.name) AS names MATCH (s) WHERE s.name IN names RETURN s.id
UNWIND ['function', 'method', 'nothing'] AS k MATCH (s {kind: k}) RETURN k, count(*)
MATCH (a)-[:CALLS]->(b {id: $hub}) WITH collect(DISTINCT a.path) AS paths UNWIND paths AS p RETURN p
MATCH (a)-[:CALLS]->({id: $hub}) RETURN a.path AS p UNION ALL MATCH ({id: $root})-[:CALLS]->(b) RETURN b.path AS p
MATCH (a)-[:CALLS]->({id: $hub}) RETURN a.path AS p UNION MATCH ({id: $root})-[:CALLS]->(b) RETURN b.path AS p

// Functions
MATCH (s {kind: 'function'}) RETURN toUpper(s.name), toLower(s.path), size(s.name), reverse(s.name)
MATCH (s {kind: 'file'}) RETURN left(s.path, 5), right(s.path, 3), s.name + ':' + s.language
MATCH (s) RETURN split(s.path, '/')[0], count(*)
  ladybug: MATCH (s) RETURN string_split(s.path, '/')[1], count(*)
MATCH (s {kind: 'file'}) RETURN substring(s.path, 2, 4)
  ladybug: MATCH (s {kind: 'file'}) RETURN substring(s.path, 3, 4)
MATCH (s) RETURN CASE WHEN s.line < 10 THEN 'top' WHEN s.line < 100 THEN 'middle' ELSE 'end' END, count(*)
MATCH (s) RETURN coalesce(s.parent, 'none') = 'none', s.line % 3, abs(1 - s.line / 100), count(*)
