//! `explore`: what it picks for a question, and its budget.

use serde_json::json;

use crate::support::samples::orders::shop;
use crate::support::{Repo, fields};

const QUESTION: &str = "How does a request reach the database?";

fn shown(repo: &Repo, question: &str) -> Vec<String> {
    fields(repo, &["explore", question], "/symbols", "/qualified_name")
}

#[test]
fn the_flow_takes_in_code_that_has_none_of_the_words() {
    let repo = shop();
    let steps = &repo.json(&["explore", QUESTION])["flows"][0]["steps"];
    let via = |name: &str| {
        &steps.as_array().unwrap().iter().find(|step| step["symbol"]["name"] == name).unwrap()["via"]
    };
    assert_eq!(via("write_row"), "shop/orders.py#place_order");
    assert_eq!(via("place_order"), "shop/server.py#serve");
    let shown = shown(&repo, QUESTION);
    assert!(["serve", "place_order"].iter().all(|name| shown.contains(&name.to_string())));
    assert!(!shown.contains(&"blend".to_owned()));
}

#[test]
fn text_and_json_show_the_same_true_lines() {
    let repo = shop();
    let text = repo.text(&["explore", QUESTION]);
    let mut expected = Vec::new();
    for file in repo.json(&["explore", QUESTION])["files"].as_array().unwrap() {
        let source = std::fs::read_to_string(repo.root().join(file["path"].as_str().unwrap()));
        let source: Vec<_> = source.unwrap().lines().map(str::to_owned).collect();
        for range in file["ranges"].as_array().unwrap() {
            let [first, last] =
                ["line", "end_line"].map(|end| range[end].as_u64().unwrap() as usize);
            assert_eq!(range["text"], source[first - 1..last].join("\n"));
            expected.extend((first..=last).map(|line| format!("{line}  {}", source[line - 1])));
        }
    }
    let lines = text.lines().filter(|line| line.starts_with("  ")).map(str::trim_start);
    let numbered: Vec<_> = lines.filter(|line| line.starts_with(char::is_numeric)).collect();
    assert_eq!(numbered, expected);
}

#[test]
fn a_large_function_shows_its_head_and_the_part_that_matters() {
    let filler = |part: &str| -> String {
        (0..400).map(|step| format!("    total = total + {part}_{step}\n")).collect()
    };
    let source = format!(
        "def settle(total):\n{}    refund(total)  # The customer gets it back.\n{}",
        filler("early"),
        filler("late")
    );
    let repo = Repo::with(&[("ledger.py", &source)]);
    let text = repo.text(&["explore", "where is a customer refunded", "--budget", "300"]);
    assert!(text.contains("settle 1-802") && text.contains("1  def settle(total):"), "{text}");
    assert!(text.contains("402      refund(total)") && !text.contains("late_200"), "{text}");
}

#[test]
fn a_closure_comes_with_the_first_line_of_its_function() {
    let filler = "    total += 1\n".repeat(400);
    let source = format!("def outer(total):\n{filler}    def inner():\n        return total\n");
    let repo = Repo::with(&[("a.py", &source)]);
    let text = repo.text(&["explore", "inner", "--budget", "100"]);
    assert!(text.contains("1  def outer(total):") && text.contains("def inner():"), "{text}");
}

#[test]
fn the_budget_is_hard() {
    let module = |number: usize| {
        let step = |step: usize| {
            format!(
                "def größe_{number}_{step}(cart):\n    '{}\x1b[0m'\n    return größe_{number}_{}(cart)\n",
                "é".repeat(30 * step),
                step + 1
            )
        };
        (
            format!("{}/m{number}.py", "folder/".repeat(number + 1).trim_end_matches('/')),
            (0..12).map(step).collect::<String>(),
        )
    };
    let files: Vec<_> = (0..8).map(module).collect();
    let repo = Repo::with(&Vec::from_iter(files.iter().map(|(path, text)| (&**path, &**text))));
    let question = format!("größe of a cart with `{}`", "noSuchName".repeat(60));
    for budget in [100, 130, 400, 1000, 4000] {
        let text = repo.text(&["explore", &question, "--budget", &budget.to_string()]);
        assert!((budget..=4 * budget).contains(&text.len()), "{budget}: {}\n{text}", text.len());
        assert!(!text.contains('\x1b'));
    }
    let answer = repo.json(&["explore", &question, "--budget", "1000"]);
    assert!(answer["complete"] == false && answer["omitted"].as_u64() > Some(0));
    assert!(
        repo.json(&["explore", "cart", "--budget", &usize::MAX.to_string()])["files"][0]
            .is_object()
    );
}

#[test]
fn names_and_paths_are_taken_literally() {
    let repo = shop();
    assert_eq!(shown(&repo, "does the request reach the database after `blend`?")[0], "blend");
    assert_eq!(shown(&repo, "request database shop/util.py:2")[0], "clamp");
    assert_eq!(shown(&repo, "Storage._open_cursor")[0], "Storage._open_cursor");
    let files = fields(&repo, &["explore", "the request in colours.py"], "/files", "/path");
    assert_eq!(files[0], "shop/colours.py");
}

#[test]
fn it_names_who_depends_on_the_answer_with_tests_last() {
    let users = fields(&shop(), &["explore", "serve"], "/dependents/0/results", "/name");
    assert_eq!(users, ["main", "test_request_reaches_database"]);
}

#[test]
fn a_misspelt_word_is_mended_and_a_misspelt_name_is_only_pointed_out() {
    let repo = shop();
    assert_eq!(shown(&repo, "where is the cursro opened")[0], "Storage._open_cursor");
    let corrections = &repo.json(&["explore", "what does place_ordr do"])["corrections"];
    assert_eq!(
        corrections[0],
        json!({"typed": "place_ordr", "nearest": ["place_order"], "is_applied": false})
    );
}

#[test]
fn nothing_to_go_by_is_an_error_and_nothing_found_is_an_answer() {
    let repo = shop();
    assert_eq!(repo.run(&["explore", " ? "]).status, 2);
    assert!(repo.run(&["explore", "cart", "--budget", "5"]).stderr.contains("at least 100"));
    assert_eq!(repo.json(&["explore", "zebra crossing"])["files"], json!([]));
    let empty = Repo::with(&[("README", "")]);
    for command in [&["explore", "a thing"][..], &["search", "thing"], &["flows"], &["map"]] {
        assert_eq!(empty.json(command)["complete"], true);
    }
}
