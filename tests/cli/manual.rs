//! Help, completions and manual pages.

use crate::support::Repo;

/// The commands that the help of `parents` lists.
fn commands_in(help: &str) -> Vec<&str> {
    let listing = help.split_once("Commands:\n").map_or("", |(_, rest)| rest);
    let rows = listing.lines().take_while(|line| !line.is_empty());
    let names = rows.filter_map(|row| row.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| !["", "help"].contains(name)).collect()
}

#[test]
fn every_help_has_an_example_of_its_command() {
    let repo = Repo::new();
    let mut pending = vec![Vec::<String>::new()];
    let mut count = 0;
    while let Some(words) = pending.pop() {
        let arguments: Vec<_> = words.iter().map(String::as_str).chain(["--help"]).collect();
        let help = repo.text(&arguments);
        let examples = help.split_once("\nExample").map_or("", |(_, rest)| rest);
        assert!(examples.contains(&format!("revgraph {}", words.join(" "))), "{help}");
        for name in commands_in(&help) {
            pending.push([&words[..], &[name.to_owned()]].concat());
        }
        count += 1;
    }
    assert!(count > 30, "only {count} commands were found");
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    let repo = Repo::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = repo.text(&["completions", shell]);
        assert!(script.contains("merge-check") && script.contains("fail-on"), "{shell}");
    }
}

#[test]
fn each_command_gets_a_manual_page() {
    let repo = Repo::new();
    assert!(repo.text(&["man"]).contains(".TH revgraph 1"));
    let folder = repo.beside("man1");
    repo.text(&["man", folder.to_str().unwrap()]);
    for name in commands_in(&repo.text(&["--help"])) {
        let page = std::fs::read_to_string(folder.join(format!("revgraph-{name}.1"))).unwrap();
        assert!(page.contains("Example"), "{name}");
    }
}
