//! `install` and `uninstall`, in a project and in a home folder of the test's own.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::server::mcp::Client;
use crate::support::samples::cart::shop;
use crate::support::{Repo, Run, assert_holds};

const ALL: &str = "claude,cursor,codex,gemini,vscode";

fn run(repo: &Repo, arguments: &[&str]) -> Run {
    let (mut command, home) = (repo.revgraph(), repo.beside("home"));
    fs::create_dir_all(&home).unwrap();
    for name in ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME", "APPDATA"]
    {
        command.env_remove(name);
    }
    command.env("GEMINI_CLI_SYSTEM_SETTINGS_PATH", repo.beside("system/settings.json"));
    command.env_remove("GEMINI_CLI_SYSTEM_DEFAULTS_PATH");
    command.env("HOME", &home).env("USERPROFILE", &home).args(arguments).output().unwrap().into()
}

fn done(repo: &Repo, arguments: &[&str]) -> String {
    let run = run(repo, arguments);
    assert_eq!(run.status, 0, "{}", run.stderr);
    run.stdout
}

/// Every file's text by its path.
fn files(folder: &Path) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (name, path) = (entry.file_name().into_string().unwrap(), entry.path());
        if path.is_file() {
            found.insert(name, fs::read_to_string(path).unwrap());
        } else if name != ".git" {
            found.extend(
                files(&path).into_iter().map(|(path, text)| (format!("{name}/{path}"), text)),
            );
        }
    }
    found
}

#[test]
fn each_agent_gets_its_own_format_and_uninstall_leaves_nothing() {
    let repo = Repo::new();
    assert_holds(
        &done(&repo, &["install", ALL, "--dry-run"]),
        &["Would create .mcp.json", "+ [mcp_servers.revgraph]"],
    );
    assert_eq!(files(&repo.root()).len(), 0);

    done(&repo, &["install", ALL]);
    let made = files(&repo.root());
    let (here, there) = (json!(["mcp"]), json!(["mcp", "-C", "${workspaceFolder}"]));
    let entry = |args| json!({"revgraph": {"type": "stdio", "command": "revgraph", "args": args}});
    for (path, expected) in [
        (".mcp.json", json!({"mcpServers": entry(&here)})),
        (".claude/settings.json", json!({"permissions": {"allow": ["mcp__revgraph__*"]}})),
        (".cursor/mcp.json", json!({"mcpServers": entry(&there)})),
        (
            ".gemini/settings.json",
            json!({"mcpServers": {"revgraph": {"command": "revgraph", "args": here}}}),
        ),
        (".vscode/mcp.json", json!({"servers": entry(&there)})),
    ] {
        assert_eq!(serde_json::from_str::<Value>(&made[path]).unwrap(), expected);
    }
    assert_eq!(
        made[".codex/config.toml"],
        "[mcp_servers.revgraph]\ncommand = \"revgraph\"\nargs = [\"mcp\"]\n"
    );
    for path in
        [".claude/rules/revgraph.md", "AGENTS.md", "GEMINI.md", ".github/copilot-instructions.md"]
    {
        assert_holds(&made[path], &["<!-- revgraph:start -->", "Before an edit", "sub-agent"]);
    }
    assert_holds(&made[".cursor/rules/revgraph.mdc"], &["alwaysApply: true\n---\n<!-- revgraph"]);
    assert_eq!(made.len(), 11);

    assert_eq!(done(&repo, &["install", ALL]), "Nothing to change.\n");
    done(&repo, &["uninstall"]);
    assert_eq!(fs::read_dir(repo.root()).unwrap().count(), 1);
    assert_eq!(done(&repo, &["uninstall"]), "Nothing to change.\n");
}

#[test]
fn everything_else_in_the_files_is_kept_to_the_byte() {
    let codex = [
        "# mine\nmodel = \"m\"  # why\n\n[mcp_servers.other]\ncommand = 'x'\n\n[tui]\na = 1\n# last\n",
        "# only a comment\n",
        "model = \"m\"\r\n\r\n[tui]\r\na = 1\r\n",
        "mcp_servers = { other = { command = \"x\" } }\n",
        "mcp_servers.other.command = \"x\"\n",
    ];
    for codex in codex {
        let repo = Repo::with(&[
            (
                ".mcp.json",
                "\u{feff}{\r\n\t\"mcpServers\": {\r\n\t\t\"other\": {\"command\": \"x\"}\r\n\t}\r\n}",
            ),
            (
                ".vscode/mcp.json",
                "// top\n{\n    \"servers\": {\n        // why\n        \"a\": {}, // beside\n    },\n    \"inputs\": [],\n}\n",
            ),
            (
                ".claude/settings.json",
                "{\n  \"permissions\": {\n    \"allow\": [\"Bash(ls)\"],\n    \"deny\": []\n  }\n}\n",
            ),
            (
                ".gemini/settings.json",
                "{\n  \"context\": {\"fileName\": [\"AGENTS.md\"]},\n  \"n\": 1.50\n}\n",
            ),
            (".codex/config.toml", codex),
            ("CLAUDE.md", "# Mine\r\n\r\nNo last newline"),
            ("AGENTS.md", "# Ours\n"),
        ]);
        let before = files(&repo.root());
        // These four are in use here.
        done(&repo, &["install"]);
        let after = files(&repo.root());
        assert!(!after.contains_key("GEMINI.md") && !after.contains_key(".cursor/mcp.json"));
        assert_eq!(after["AGENTS.md"].matches("revgraph:start").count(), 1);
        assert!(before.keys().all(|path| after[path].contains("revgraph")));
        let config: toml::Table = after[".codex/config.toml"].parse().unwrap();
        assert_eq!(config["mcp_servers"]["revgraph"]["command"].as_str(), Some("revgraph"));
        assert_eq!(done(&repo, &["install"]), "Nothing to change.\n");
        done(&repo, &["uninstall"]);
        assert_eq!(files(&repo.root()), before);
    }
}

#[test]
fn an_entry_keeps_what_the_user_added_to_it() {
    let entry =
        json!({"command": "/gone/revgraph", "args": ["mcp", "--tools", "show"], "env": {"A": "1"}});
    let repo = Repo::with(&[
        (".mcp.json", &json!({"mcpServers": {"revgraph": entry}}).to_string()),
        (
            ".codex/config.toml",
            "# Servers\n[mcp_servers.revgraph]\ncommand = \"/gone\" # mine\nargs = [\"mcp\"]\n\n[tui]\n",
        ),
    ]);
    done(&repo, &["install", "claude", "codex"]);
    let now = files(&repo.root());
    assert_holds(&now[".mcp.json"], &["\"--tools\"", "\"A\""]);
    assert!(!now[".mcp.json"].contains("gone"));
    assert_holds(&now[".codex/config.toml"], &["command = \"revgraph\" # mine"]);
    done(&repo, &["uninstall"]);
    assert_eq!(files(&repo.root())[".codex/config.toml"], "# Servers\n\n[tui]\n");
}

#[test]
fn one_bad_file_stops_every_edit() {
    for (path, text) in [
        (".vscode/mcp.json", &b"{\"servers\": {\"a\": 1 \"b\": 2}}"[..]),
        (".vscode/mcp.json", b"{\"servers\": []}"),
        (".vscode/mcp.json", b"{\"servers\": {}, \"servers\": {}}"),
        (".gemini/settings.json", b"[]"),
        (".codex/config.toml", b"[mcp_servers\n"),
        (".codex/config.toml", b"mcp_servers = 1\n"),
        ("GEMINI.md", b"<!-- revgraph:start -->\nmine\n"),
        ("GEMINI.md", b"caf\xe9\n"),
    ] {
        let repo = Repo::new();
        repo.write(path, text);
        repo.commit(&[]);
        let refused = run(&repo, &["install", ALL]);
        assert_holds(&refused.stderr, &[path, "nothing has been changed"]);
        assert_eq!((refused.status, &*repo.git(&["status", "--porcelain"])), (2, ""));
    }
}

#[test]
#[cfg(unix)]
fn a_users_entry_starts_a_server_and_links_and_modes_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let repo = shop();
    let (home, kept) = (repo.beside("home"), repo.beside("dotfile"));
    fs::create_dir(&home).unwrap();
    fs::write(&kept, "{\n  \"projects\": {}\n}\n").unwrap();
    fs::set_permissions(&kept, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&kept, home.join(".claude.json")).unwrap();
    let before = files(&home);

    done(&repo, &["install", ALL, "--user", "--command", env!("CARGO_BIN_EXE_revgraph")]);
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
    let made = files(&home);
    for path in [".claude/CLAUDE.md", ".codex/AGENTS.md", ".gemini/GEMINI.md", ".cursor/mcp.json"] {
        assert_holds(&made[path], &["revgraph"]);
    }
    assert_eq!((made.len(), kept.metadata().unwrap().permissions().mode() & 0o777), (10, 0o600));
    let settings: Value = serde_json::from_str(&fs::read_to_string(&kept).unwrap()).unwrap();
    let entry = &settings["mcpServers"]["revgraph"];
    let mut command = repo.command(entry["command"].as_str().unwrap());
    Client::start(command.arg(entry["args"][0].as_str().unwrap()))
        .call("status", json!({}))
        .unwrap();
    done(&repo, &["uninstall", "--user"]);
    assert_eq!(files(&home), before);

    symlink("AGENTS.md", repo.root().join("CLAUDE.md")).unwrap();
    done(&repo, &["install", "claude", "codex"]);
    assert_eq!(files(&repo.root())["CLAUDE.md"].matches("revgraph:start").count(), 1);
    symlink(&kept, repo.root().join("GEMINI.md")).unwrap();
    assert_holds(&run(&repo, &["install", "gemini"]).stderr, &["leads out of the working tree"]);
}

/// Those of the project's files that hold the section.
fn instructed(repo: &Repo) -> Vec<String> {
    let files = files(&repo.root()).into_iter();
    files.filter(|(_, text)| text.contains("revgraph:start")).map(|(path, _)| path).collect()
}

fn write_beside(repo: &Repo, path: &str, text: &str) {
    repo.write(&format!("../{path}"), text);
}

#[test]
fn no_file_is_made_that_would_hide_the_projects_instructions() {
    let only_ours = "<!-- revgraph:start -->\nold\n<!-- revgraph:end -->\n";
    let fallbacks = (
        ".codex/config.toml",
        "project_doc_fallback_filenames = ['no.md', 'TEAM.md', 'team.txt']\n",
    );
    for (agent, own, expected, absent) in [
        ("claude", &[("AGENTS.md", "a\n")][..], &[".claude/rules/revgraph.md"][..], "CLAUDE.md"),
        (
            "claude",
            &[("AGENTS.md", "a\n"), ("CLAUDE.md", only_ours)],
            &[".claude/rules/revgraph.md"],
            "CLAUDE.md",
        ),
        ("claude", &[(".claude/CLAUDE.md", "a\n")], &[".claude/CLAUDE.md"], "CLAUDE.md"),
        (
            "claude",
            &[("CLAUDE.md", "a\n"), (".claude/rules/revgraph.md", only_ours)],
            &["CLAUDE.md"],
            ".claude/rules",
        ),
        ("codex", &[fallbacks, ("TEAM.md", "a\n")], &["TEAM.md"], "AGENTS.md"),
        (
            "codex",
            &[fallbacks, ("TEAM.md", "a\n"), ("AGENTS.md", only_ours)],
            &["TEAM.md"],
            "AGENTS.md",
        ),
        ("codex", &[fallbacks, ("team.txt", "a\n")], &[], "AGENTS.md"),
        ("codex", &[fallbacks], &["AGENTS.md"], "TEAM.md"),
        ("codex", &[("AGENTS.override.md", "a\n")], &["AGENTS.override.md"], "AGENTS.md"),
    ] {
        let repo = Repo::with(own);
        done(&repo, &["install", agent]);
        assert_eq!(instructed(&repo), expected, "{own:?}");
        assert!(!repo.root().join(absent).exists(), "{own:?}");
        assert_eq!(done(&repo, &["install", agent]), "Nothing to change.\n");
        done(&repo, &["uninstall"]);
        assert_eq!(instructed(&repo), [""; 0]);
    }
}

#[test]
fn geminis_file_name_comes_from_the_settings_that_win() {
    let repo = Repo::new();
    for (settings, name) in [
        ("system/system-defaults.json", "DEFAULT.md"),
        ("home/.gemini/settings.json", "USER.md"),
        ("repo/.gemini/settings.json", "docs/PROJECT.md"),
        ("system/settings.json", "SYSTEM.md"),
    ] {
        let text =
            format!("\u{feff}// mine\n{}", json!({"context": {"fileName": ["../up.md", name]}}));
        write_beside(&repo, settings, &text);
        done(&repo, &["install", "gemini"]);
        assert_eq!(instructed(&repo), [name]);
        done(&repo, &["uninstall"]);
        assert_eq!(instructed(&repo), [""; 0]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_users_entry_for_vscode_holds_no_variable() {
    let (repo, path) = (Repo::new(), "home/.config/Code/User/mcp.json");
    let arguments = || {
        done(&repo, &["install", "vscode", "--user"]);
        let settings: Value =
            serde_json::from_slice(&fs::read(repo.beside(path)).unwrap()).unwrap();
        settings["servers"]["revgraph"]["args"].clone()
    };
    assert_eq!(arguments(), json!(["mcp"]));
    let entry = json!({"command": "revgraph", "args": ["mcp", "-C", "${workspaceFolder}", "--tools", "show"]});
    write_beside(&repo, path, &json!({"servers": {"revgraph": entry}}).to_string());
    assert_eq!(arguments(), json!(["mcp", "--tools", "show"]));
}
