//! Where each agent keeps its servers and its instructions.

use std::fs;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde_json::Value;

use super::json::ServerFormat;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Agent {
    /// Claude Code
    #[value(alias = "claude-code")]
    Claude,
    /// Cursor
    Cursor,
    /// Codex
    Codex,
    /// Gemini CLI
    #[value(alias = "gemini-cli")]
    Gemini,
    /// Visual Studio Code with GitHub Copilot
    #[value(alias = "vs-code")]
    Vscode,
}

pub(crate) enum Scope {
    /// With the root of the working tree.
    Project(PathBuf),
    /// With the home folder.
    User(PathBuf),
}

pub(super) struct Target {
    pub path: PathBuf,
    pub content: Content,
}

#[derive(Clone, Copy)]
pub(super) enum Content {
    JsonServer(ServerFormat),
    TomlServer,
    Permission,
    /// A file that is made for the section starts with `front_matter`.
    Section {
        front_matter: &'static str,
    },
    /// A file that the agent does not read now, but may have when the section was written.
    FormerSection,
}

const SECTION: Content = Content::Section { front_matter: "" };
const CURSOR_RULE: Content = Content::Section {
    front_matter: "---\ndescription: When to ask the revgraph code graph\nalwaysApply: true\n---\n",
};
const COPILOT_RULE: Content = Content::Section { front_matter: "---\napplyTo: \"**\"\n---\n" };

/// The terminal agents start a server in the folder that they work in. The editors may not.
const HERE: &[&str] = &["mcp"];
const IN_WORKSPACE: &[&str] = &["mcp", "-C", "${workspaceFolder}"];

impl Agent {
    /// Those that have left a trace in the project or in the home folder.
    pub(crate) fn in_use(scope: &Scope) -> Vec<Self> {
        let home = std::env::home_dir().map(Scope::User);
        let is_in_use = |agent: &Self| {
            [Some(scope), home.as_ref()]
                .into_iter()
                .flatten()
                .any(|scope| agent.folder(scope).is_dir())
        };
        Self::value_variants().iter().copied().filter(is_in_use).collect()
    }

    /// What the user still has to do.
    pub(crate) fn next_step(self, scope: &Scope) -> Option<&'static str> {
        match (self, scope) {
            (Self::Claude, Scope::Project(_)) => {
                Some("Claude Code asks once whether to use the server.")
            }
            (Self::Cursor, Scope::Project(_)) => {
                Some("In Cursor, switch the server on in the MCP settings.")
            }
            (Self::Codex, Scope::Project(_)) => {
                Some("Codex reads a project's servers once you trust the project.")
            }
            (Self::Gemini, Scope::Project(_)) => {
                Some("Gemini CLI starts the server once you trust the folder.")
            }
            (Self::Cursor, Scope::User(_)) => Some(
                "Cursor keeps a user's rules in its settings, so only the server was added for it.",
            ),
            _ => None,
        }
    }

    pub(super) fn targets(self, scope: &Scope) -> Vec<Target> {
        let (root, folder) = (scope.root(), self.folder(scope));
        let is_project = matches!(scope, Scope::Project(_));
        let instructions = if is_project { root } else { &folder };
        let server = |key, has_type, arguments| {
            Content::JsonServer(ServerFormat { key, has_type, arguments })
        };
        let mut targets = Vec::new();
        let mut add = |path, content| targets.push(Target { path, content });
        let mut add_section = |usual: PathBuf, other: PathBuf, prefers_other: bool| {
            let (now, former) = if prefers_other { (other, usual) } else { (usual, other) };
            add(now, SECTION);
            add(former, Content::FormerSection);
        };
        match self {
            Self::Claude => {
                let (usual, inner) = (instructions.join("CLAUDE.md"), folder.join("CLAUDE.md"));
                let prefers_inner = inner.exists() && !usual.exists();
                add_section(usual, inner, prefers_inner);
                let servers = match is_project {
                    true => root.join(".mcp.json"),
                    false => {
                        variable("CLAUDE_CONFIG_DIR").unwrap_or(root.into()).join(".claude.json")
                    }
                };
                add(servers, server("mcpServers", true, HERE));
                add(folder.join("settings.json"), Content::Permission);
            }
            Self::Cursor => {
                if is_project {
                    add(folder.join("rules/revgraph.mdc"), CURSOR_RULE);
                }
                add(folder.join("mcp.json"), server("mcpServers", true, IN_WORKSPACE));
            }
            Self::Codex => {
                // Where there is an override, Codex reads nothing else in that folder.
                let overriding = instructions.join("AGENTS.override.md");
                let is_overridden = overriding.metadata().is_ok_and(|file| file.len() > 0);
                add_section(instructions.join("AGENTS.md"), overriding, is_overridden);
                add(folder.join("config.toml"), Content::TomlServer);
            }
            Self::Gemini => {
                let settings = folder.join("settings.json");
                let name = gemini_context_name(&settings).unwrap_or_else(|| "GEMINI.md".into());
                add_section(instructions.join(name), instructions.join("GEMINI.md"), false);
                add(settings, server("mcpServers", false, HERE));
            }
            Self::Vscode => {
                match is_project {
                    true => add(root.join(".github/copilot-instructions.md"), SECTION),
                    false => add(
                        root.join(".copilot/instructions/revgraph.instructions.md"),
                        COPILOT_RULE,
                    ),
                }
                add(folder.join("mcp.json"), server("servers", true, IN_WORKSPACE));
            }
        }
        targets
    }

    /// The folder of its settings.
    fn folder(self, scope: &Scope) -> PathBuf {
        let moved = |name| variable(name).filter(|_| matches!(scope, Scope::User(_)));
        let root = scope.root();
        match (self, scope) {
            (Self::Claude, _) => moved("CLAUDE_CONFIG_DIR").unwrap_or(root.join(".claude")),
            (Self::Cursor, _) => root.join(".cursor"),
            (Self::Codex, _) => moved("CODEX_HOME").unwrap_or(root.join(".codex")),
            (Self::Gemini, _) => moved("GEMINI_CLI_HOME").unwrap_or(root.into()).join(".gemini"),
            (Self::Vscode, Scope::Project(_)) => root.join(".vscode"),
            (Self::Vscode, Scope::User(_)) => application_data(root).join("Code/User"),
        }
    }
}

impl Scope {
    pub(crate) fn root(&self) -> &Path {
        let (Self::Project(root) | Self::User(root)) = self;
        root
    }
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name)
        .filter(|value| !value.is_empty())
        .and_then(|value| std::path::absolute(value).ok())
}

fn application_data(home: &Path) -> PathBuf {
    if cfg!(target_os = "macos") {
        home.join("Library/Application Support")
    } else if cfg!(windows) {
        variable("APPDATA").unwrap_or(home.join("AppData/Roaming"))
    } else {
        variable("XDG_CONFIG_HOME").unwrap_or(home.join(".config"))
    }
}

/// The first Markdown file that the settings name in place of `GEMINI.md`.
fn gemini_context_name(settings: &Path) -> Option<String> {
    let text = fs::read_to_string(settings).ok()?;
    let settings = super::json::parse(&text).ok()?.to_serde_value()?;
    let names = settings.pointer("/context/fileName")?;
    let names = names.as_array().map_or(std::slice::from_ref(names), Vec::as_slice);
    let names: Vec<_> = names.iter().filter_map(Value::as_str).collect();
    let is_plain = |name: &&&str| name.ends_with(".md") && !name.contains(['/', '\\', ':']);
    let name = names.iter().find(is_plain).filter(|_| !names.contains(&"GEMINI.md"))?;
    Some((*name).to_owned())
}
