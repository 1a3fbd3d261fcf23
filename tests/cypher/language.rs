//! The language, its errors, and the work that it avoids.

use revgraph::answers::CypherOptions;
use serde_json::{Value, json};

use super::ask;
use crate::support::Repo;
use crate::support::samples::web_shop::shop;

#[test]
fn expressions_have_the_values_of_opencypher() {
    let repo = Repo::with(&[]);
    let project = repo.project("store");
    for (expressions, expected) in [
        (
            "7 / 2, 7 % 4, 7 / 2.0, 2 ^ 3, -(1 - 3), 0x1F, 0o17, 1e2",
            json!([3, 3, 3.5, 8.0, 2, 31, 15, 100.0]),
        ),
        (
            "null = null, null OR true, null AND false, null AND true, NOT null, true XOR true",
            json!([null, true, false, null, null, false]),
        ),
        (
            "1 = 1.0, 1 = '1', 1 < '2', 1 < 2 < 3, 3 > 2 > 2, [1, 2] < [1, 3], [1, null] = [1, 2], [1, null] = [2, 2]",
            json!([true, false, null, true, false, true, null, false]),
        ),
        (
            "2 IN [1, 2], 3 IN [1, null], null IN [], 40 IN range(1, 50), 0 IN range(1, 50), 0 IN range(1, 50) + [null]",
            json!([true, null, false, true, false, null]),
        ),
        (
            "'a' + 'b' + 1, [1] + [2] + 3, 'abc' STARTS WITH 'ab', 'abc' ENDS WITH 'b', 1 CONTAINS 'b'",
            json!(["ab1", [1, 2, 3], true, false, null]),
        ),
        ("'abc' =~ 'b', 'abc' =~ '(?i)A.C', 'ab' =~ 'a|ab'", json!([false, true, true])),
        (
            "[1, 2, 3][-1], [1, 2, 3][5], [1, 2, 3][1..], [1, 2, 3][..-1], [1, 2, 3][2..1], {a: 1}['a'], {a: 1}.b",
            json!([3, null, [2, 3], [1, 2], [], 1, null]),
        ),
        (
            "size('né'), left('née', 2), right('née', 9), substring('née', 1, 1), reverse('né'), toUpper('né')",
            json!([2, "né", "née", "é", "én", "NÉ"]),
        ),
        (
            "split('a/b', '/'), replace('aba', 'a', ''), trim(' a '), toLower(null), coalesce(null, 2)",
            json!([["a", "b"], "b", "a", null, 2]),
        ),
        (
            "toInteger('4.7'), toInteger('x'), toFloat('1'), toString(1.0), toBoolean('TRUE'), round(2.5), round(1.234, 1), abs(-2)",
            json!([4, null, 1.0, "1.0", true, 3.0, 1.2, 2]),
        ),
        (
            "head([]), last([1, 2]), tail([1, 2]), range(5, 1, -2), range(1, 0), range(2, 1, 2), keys({b: 1, a: 2})",
            json!([null, 2, [2], [5, 3, 1], [], [], ["a", "b"]]),
        ),
        (
            "[x IN range(1, 4) WHERE x % 2 = 0 | x * x], reduce(s = 0, x IN [1, 2] | s + x)",
            json!([[4, 16], 3]),
        ),
        (
            "all(x IN [] WHERE false), any(x IN [null, true] WHERE x), none(x IN [null] WHERE x), single(x IN [1, 1] WHERE x = 1), single(x IN [1, 2] WHERE x = 1)",
            json!([true, true, null, false, true]),
        ),
        (
            "CASE 2 WHEN 1 THEN 'a' WHEN 2 THEN 'b' END, CASE WHEN null THEN 1 ELSE 2 END, CASE null WHEN null THEN 1 END",
            json!(["b", 2, null]),
        ),
    ] {
        assert_eq!(
            json!(ask(&project, &format!("RETURN {expressions}")).rows),
            json!([expected]),
            "{expressions}"
        );
    }
}

#[test]
fn clauses_work_together() {
    let repo = shop();
    let project = repo.project("store");
    for (query, expected) in [
        (
            "UNWIND [2, null, 'a', 1.5, true] AS x RETURN x ORDER BY x",
            json!([["a"], [true], [1.5], [2], [null]]),
        ),
        (
            "UNWIND [1, 1.0, 2, null] AS x RETURN count(x), count(*), count(DISTINCT x), sum(x), avg(x) > 1.3, collect(DISTINCT x)",
            json!([[3, 4, 2, 4.0, true, [1, 2]]]),
        ),
        (
            "UNWIND [] AS x RETURN count(x), sum(x), min(x), avg(x), collect(x)",
            json!([[0, 0, null, null, []]]),
        ),
        ("UNWIND [] AS x RETURN x, count(*)", json!([])),
        (
            "UNWIND range(1, 9000) AS x RETURN x ORDER BY x % 1000 DESC, x SKIP 1 LIMIT 2",
            json!([[1999], [2999]]),
        ),
        (
            "UNWIND range(1, 9) AS x WITH x LIMIT 4 WHERE x % 2 = 0 RETURN collect(x)",
            json!([[[2, 4]]]),
        ),
        ("UNWIND [1, 2, 3] AS x WITH x % 2 AS odd WHERE x > 1 RETURN *", json!([[0], [1]])),
        (
            "UNWIND [1, 1, 2] AS x RETURN x + 1, (x + 1) * count(*) ORDER BY count(*), x + 1",
            json!([[3, 3], [2, 4]]),
        ),
        ("RETURN 1 AS x UNION RETURN 1 AS x UNION RETURN 2 AS x", json!([[1], [2]])),
        ("RETURN 1 AS x UNION ALL RETURN 1 AS x", json!([[1], [1]])),
        (
            "MATCH (c:Class) RETURN c {.name, own: c.line > 3}, labels(c) ORDER BY c.name DESC LIMIT 1",
            json!([[{"name": "Gift", "own": true}, ["Class", "Symbol"]]]),
        ),
        (
            "MATCH (s:Class|Method) WHERE NOT s:Class RETURN s.parent ORDER BY s.line",
            json!([["shop/cart.py#Cart"], ["shop/cart.py#Gift"]]),
        ),
        (
            "MATCH (:Class)-[r]->() WHERE r:EXTENDS WITH r MATCH (a)-[r]-(b) RETURN a.name, type(r), endNode(r).name ORDER BY a.name",
            json!([["Cart", "EXTENDS", "Cart"], ["Gift", "EXTENDS", "Cart"]]),
        ),
        (
            "MATCH (f {name: 'forgotten'}) OPTIONAL MATCH (c)-[:CALLS]->(f) OPTIONAL MATCH (c)-->(x) RETURN c.name, x, count(c)",
            json!([[null, null, 0]]),
        ),
        (
            "MATCH (f {name: 'save'}) RETURN [(f)-[:CALLS]->(g) WHERE g.name <> 'log' | g.name], COUNT { (f)<-[:CALLS]-() }, COLLECT { MATCH (f)-[:CALLS]->(g) RETURN g.name ORDER BY g.name }",
            json!([[["retry"], 2, ["log", "retry"]]]),
        ),
        (
            "MATCH (a {name: 'order'}), (b {name: 'log'}) WITH shortestPath((a)-[:CALLS*]->(b)) AS p RETURN [n IN nodes(p) | n.name]",
            json!([[["order", "checkout", "save", "log"]]]),
        ),
        (
            "MATCH p = shortestPath((a {name: 'order'})-[:CALLS*]->(b {name: 'log'})) WHERE none(n IN nodes(p) WHERE n.name = 'save') RETURN p",
            json!([]),
        ),
        (
            "MATCH p = (a)-[:CALLS*]->({name: 'rounded'}) WHERE all(n IN nodes(p) WHERE NOT n.is_test) RETURN DISTINCT a.name ORDER BY a.name",
            json!([["checkout"], ["order"], ["total"]]),
        ),
        (
            "MATCH p = ({name: 'retry'})<-[:CALLS]-()<-[:CALLS]-({name: 'checkout'}) RETURN [n IN nodes(p) | n.name], length(p)",
            json!([[["retry", "save", "checkout"], 2]]),
        ),
    ] {
        assert_eq!(json!(ask(&project, query).rows), expected, "{query}");
    }
}

#[test]
fn a_mistake_is_an_error_that_points_at_it() {
    let repo = shop();
    let project = repo.project("store");
    let (deep, long) = (
        format!("RETURN {}1{}", "(".repeat(99), ")".repeat(99)),
        format!("RETURN 1{}", "+1".repeat(30_000)),
    );
    for (query, expected) in [
        (
            "MATCH (n)\n  SET n.name = 'x'",
            "line 2, column 3 (`SET n.name = 'x'`): the graph is read-only",
        ),
        ("MATCH (n) DETACH DELETE n", "column 11 (`DETACH DELETE n`): the graph is read-only"),
        ("CREATE (n) RETURN n", "read-only"),
        ("CALL db.labels()", "(`CALL db.labels()`): this clause is not supported"),
        ("MATCH (n RETURN n", "line 1, column 7"),
        ("MATCH (n)", "RETURN"),
        ("", "empty"),
        ("MATCH (n:Func) RETURN n", "column 10 (`Func`): there is no such label"),
        ("MATCH ()-[:calls]->() RETURN 1", "no such relationship type"),
        ("MATCH (n {file: 'a'}) RETURN n", "no such property"),
        ("MATCH (n) RETURN n.file", "a node has no property `file`"),
        ("MATCH (n) WITH n.name AS name RETURN n", "column 38 (`n`): this variable is not defined"),
        ("MATCH (n) RETURN n.line + count(*)", "this variable is not defined"),
        ("MATCH (n) WHERE count(*) > 1 RETURN n", "an aggregate cannot stand here"),
        ("RETURN $x", "this parameter has no value"),
        ("RETURN nothing(1)", "no such function"),
        ("RETURN toUpper(1)", "`toUpper` cannot take an integer"),
        ("RETURN 1 / 0", "division by zero"),
        ("RETURN 9223372036854775807 + 1", "too large"),
        ("RETURN 'a' =~ '('", "no regular expression"),
        ("RETURN 1 LIMIT -1", "not negative"),
        ("RETURN 1 AS a UNION RETURN 1 AS b", "different columns"),
        ("MATCH p = shortestPath((a)-[*]->(b)) WHERE length(p) > 1 RETURN p", "on a shortest path"),
        ("RETURN range(0, 9223372036854775807)", "budget of 200000000 steps"),
        ("RETURN reduce(a = [], x IN range(1, 99) | [a])", "nested more than"),
        (&deep, "nested too deeply"),
        (&long, "nested too deeply"),
    ] {
        let error = project.cypher(query, &CypherOptions::default(), None).unwrap_err().to_string();
        assert!(error.contains(expected), "{query:.80}: {error}");
    }
}

/// Each of six functions in a layer calls all six in the next.
fn layers(count: usize) -> Repo {
    let function = |number: usize| {
        let next = (number / 6 + 1) * 6;
        let calls: String = (next..next + 6)
            .filter(|_| next < count * 6)
            .map(|it| format!("    f{it}()\n"))
            .collect();
        format!("def f{number}():\n{calls}    pass\n")
    };
    Repo::with(&[("layers.py", &(0..count * 6).map(function).collect::<String>())])
}

#[test]
fn paths_are_counted_without_being_listed() {
    let repo = layers(20);
    let project = repo.project("store");
    for (query, expected, most_steps) in [
        ("MATCH ({name: 'f0'})-[:CALLS*19]->() RETURN count(*)", json!(6u64.pow(19)), 4000),
        (
            "MATCH p = (a)-[:CALLS*]->({name: 'f119'}) WHERE a.name ENDS WITH 'f0' RETURN count(p)",
            json!(6u64.pow(18)),
            4000,
        ),
        (
            "MATCH (a)-[:CALLS]->(b)-[:CALLS]->(c)-[:CALLS]->(d) RETURN count(*)",
            json!(17 * 6u64.pow(4)),
            9000,
        ),
        ("MATCH ({name: 'f0'})-[*]-(b) RETURN count(DISTINCT b)", json!(120), 5000),
        ("MATCH (a {name: 'f0'}) RETURN EXISTS { (a)-[*]->({name: 'f119'}) }", json!(true), 2500),
        ("MATCH p = (a)-[*]-(b) RETURN length(p) LIMIT 1", json!(1), 200),
        ("MATCH (a)-[:CALLS]->(b {name: 'f60'}) RETURN count(a.name)", json!(6), 150),
    ] {
        let table = ask(&project, query);
        assert_eq!(json!(table.rows), json!([[expected]]), "{query}");
        assert!(table.steps < most_steps, "{query}: {} steps", table.steps);
    }
    for runaway in [
        "MATCH p = ()-[*]->() RETURN p",
        "MATCH ()-[*]-() RETURN count(*)",
        "RETURN reduce(s = 'x', n IN range(1, 99) | s + s)",
    ] {
        let run = repo.run(&["cypher", runaway, "--budget", "100000"]);
        assert_eq!((run.status, run.stdout.as_str()), (2, ""));
        assert!(run.stderr.contains("budget of 100000 steps"), "{}", run.stderr);
    }
}

#[test]
fn memory_is_bounded_whatever_the_budget_and_only_what_is_held_counts() {
    let repo = layers(8);
    let (project, mut options) = (repo.project("store"), CypherOptions::default());
    (options.budget, options.memory) = (u64::MAX, 1 << 20);
    let endless = "UNWIND range(1, 999) AS a UNWIND range(1, 999) AS b";
    for runaway in [
        "RETURN size(range(1, 1000000000000))".to_owned(),
        "RETURN size(reduce(s = 'x', n IN range(1, 99) | s + s))".into(),
        "RETURN size(reduce(s = [1], n IN range(1, 99) | s + s))".into(),
        "RETURN size(reduce(s = 'xx', n IN range(1, 99) | replace(s, 'x', s)))".into(),
        "RETURN size([a IN range(1, 999) | range(1, 999)])".into(),
        "RETURN 'a' =~ reduce(s = '\\\\w', n IN range(1, 15) | s + s)".into(),
        "MATCH p = ()-[*]->() RETURN p".into(),
        "MATCH (a)-[*]->() RETURN size(collect(a))".into(),
        format!("{endless} RETURN a"),
        format!("{endless} WITH DISTINCT a, b RETURN count(*)"),
        format!("{endless} WITH a, b ORDER BY b RETURN count(*)"),
        format!("{endless} WITH a, b, count(*) AS n RETURN sum(n)"),
        format!("{endless} RETURN count(DISTINCT 1000 * a + b)"),
        format!("RETURN size(COLLECT {{ {endless} RETURN b }})"),
        format!("UNWIND range(1, 999) AS a RETURN {{{}: a}}", "k".repeat(2000)),
    ] {
        let error = project.cypher(&runaway, &options, None).unwrap_err().to_string();
        assert!(error.contains("limit of 1 MiB of memory"), "{runaway:.80}: {error}");
    }
    for modest in [
        "UNWIND range(1, 999) AS a RETURN sum(size(range(1, 999)))",
        "UNWIND range(1, 200) AS a RETURN sum(COUNT { UNWIND range(1, 200) AS b RETURN DISTINCT b })",
        "UNWIND range(1, 200) AS a UNWIND range(1, 200) AS b RETURN b ORDER BY a LIMIT 1",
    ] {
        assert!(project.cypher(modest, &options, None).unwrap().body.steps > 1 << 18, "{modest}");
    }
    let run = repo.run(&["cypher", "RETURN range(1, 100000000)", "--budget", "9000000000"]);
    assert!(run.status == 2 && run.stderr.contains("512 MiB"), "{}", run.stderr);
    let run = repo.run(&["cypher", "RETURN range(1, 1000000)", "--memory", "2"]);
    assert!(run.status == 2 && run.stderr.contains("of 2 MiB"), "{}", run.stderr);
}

#[test]
fn the_command_takes_parameters_and_revisions() {
    let repo = shop();
    let head = repo.git(&["rev-parse", "HEAD"]);
    repo.write("shop/extra.py", "from shop.db import retry\n\ndef again():\n    retry(1)\n");
    let query = "MATCH p = (c)-[r:CALLS]->({name: $name}) WHERE r.line IN $lines RETURN c, r, p";
    let arguments = ["cypher", query, "--param", "name=retry", "--param", "lines=[4, 5]"];
    assert_eq!(repo.json(&arguments)["rows"].as_array().unwrap().len(), 2);

    let arguments = [&arguments[..], &["--rev", "HEAD"]].concat();
    let answer = repo.json(&arguments);
    assert_eq!((&answer["revision"], &answer["columns"]), (&json!(head), &json!(["c", "r", "p"])));
    let (row, shown) = (&answer["rows"][0], repo.json(&["show", "save"]));
    for (key, value) in shown["symbols"][0].as_object().unwrap() {
        assert_eq!(&row[0][key], value);
    }
    assert_eq!(row[2]["relationships"], Value::from([row[1].clone()]));
    assert_eq!(
        repo.text(&arguments),
        format!(
            "1 row at {}\n\n  c                    r                           p\n  save (shop/db.py:3)  calls retry (shop/db.py:5)  save → retry\n",
            &head[..10]
        )
    );
}

#[test]
fn the_recipes_in_the_manual_find_what_they_say() {
    let repo = shop();
    let project = repo.project("store");
    let blocks = include_str!("../../docs/cypher.md").split("```cypher").skip(1);
    let answers = blocks.map(|block| json!(ask(&project, block.split("```").next().unwrap()).rows));
    assert_eq!(
        Vec::from_iter(answers),
        [
            json!([["shop/cart.py", "forgotten"]]),
            json!([["save", 2], ["Cart", 1], ["Cart.total", 1]]),
            json!([["shop/db.py", 1, "IMPORTS", "web.py"], ["shop/db.py", 4, "CALLS", "log"]]),
            json!([["POST /orders", ["order", "checkout", "save"]]]),
            json!([["Gift.total"]]),
            json!([["retry"], ["save"]]),
        ]
    );
}

#[test]
fn keywords_can_be_names() {
    let repo = shop();
    let query = "MATCH (start {name: 'order'})-[call:CALLS]->(end:Function)
        WITH start, end, collect(call.line) AS paths, count(*) AS count, collect(end) AS group
        UNWIND paths AS path RETURN end.name, count, {order: path}.order, size(group), exists(end.line)";
    let table = ask(&repo.project("store"), query);
    assert_eq!(json!(table.rows), json!([["checkout", 1, 8, 1, true]]));
    assert_eq!(table.columns[..2], ["end.name", "count"]);
}

#[test]
fn labels_can_stand_in_subqueries_and_comprehensions() {
    let repo = shop();
    let project = repo.project("store");
    let query = "MATCH (f {name: 'order'})-[:CALLS]->(g) WITH f, collect(g) AS all
        WHERE EXISTS { (:Class)<-[:CALLS]-(f) } AND NOT (f)<-[:CALLS]-(:Method)
        RETURN COUNT { p = (f)-[:CALLS]->(:Function) }, [x IN all WHERE x:Class|Enum | x.name],
            [(f)-[:CALLS]->(x:Class|Function) WHERE x:Function | x.name]";
    let table = ask(&project, query);
    assert_eq!(json!(table.rows), json!([[1, ["Cart"], ["checkout"]]]));
    assert_eq!(table.columns[0], "COUNT { p = (f)-[:CALLS]->(:Function) }");
    let error = project.cypher("RETURN EXISTS { (:No) }", &CypherOptions::default(), None);
    assert!(error.unwrap_err().to_string().starts_with("line 1, column 19 (`No`)"));
}
