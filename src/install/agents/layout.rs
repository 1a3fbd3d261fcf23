//! Where each agent keeps its servers and its instructions.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::instructions;
use super::json::{ServerFormat, WORKSPACE_FOLDER};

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
    /// A file in which the section would hide other instructions, or be read twice.
    StraySection,
}

pub(super) const SECTION: Content = Content::Section { front_matter: "" };
const CURSOR_RULE: Content = Content::Section {
    front_matter: "---\ndescription: When to ask the revgraph code graph\nalwaysApply: true\n---\n",
};
const COPILOT_RULE: Content = Content::Section { front_matter: "---\napplyTo: \"**\"\n---\n" };

/// The terminal agents start a server in the folder that they work in. The editors may not, and a
/// server that finds itself elsewhere asks them for their folders.
const HERE: &[&str] = &["mcp"];
const IN_WORKSPACE: &[&str] = &["mcp", "-C", WORKSPACE_FOLDER];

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
        let place = if is_project { root } else { &folder };
        let home = std::env::home_dir().map(|home| self.folder(&Scope::User(home)));
        let target = |path, content| Target { path, content };
        let server = |path, key, has_type, arguments| {
            target(path, Content::JsonServer(ServerFormat { key, has_type, arguments }))
        };
        let (mut targets, settings) = match self {
            Self::Claude => {
                let permission = target(folder.join("settings.json"), Content::Permission);
                let (sections, servers) = if is_project {
                    (instructions::claude(root, &folder), root.join(".mcp.json"))
                } else {
                    let home = variable("CLAUDE_CONFIG_DIR").unwrap_or(root.into());
                    (vec![target(folder.join("CLAUDE.md"), SECTION)], home.join(".claude.json"))
                };
                (sections, vec![server(servers, "mcpServers", true, HERE), permission])
            }
            Self::Cursor => {
                let rule =
                    is_project.then(|| target(folder.join("rules/revgraph.mdc"), CURSOR_RULE));
                (
                    Vec::from_iter(rule),
                    vec![server(folder.join("mcp.json"), "mcpServers", true, IN_WORKSPACE)],
                )
            }
            Self::Codex => {
                let own = folder.join("config.toml");
                let layers = [own.clone()].into_iter().chain(home.map(|it| it.join("config.toml")));
                // The fallback names are for projects only.
                let layers: Vec<_> = layers.filter(|_| is_project).collect();
                (instructions::codex(place, &layers), vec![target(own, Content::TomlServer)])
            }
            Self::Gemini => {
                let own = folder.join("settings.json");
                let layers = gemini_settings(&own, home);
                (instructions::gemini(place, &layers), vec![server(own, "mcpServers", false, HERE)])
            }
            Self::Vscode => {
                // In a user's settings, a variable that it cannot resolve stops the server.
                let (rule, content, arguments) = match is_project {
                    true => (".github/copilot-instructions.md", SECTION, IN_WORKSPACE),
                    false => (".copilot/instructions/revgraph.instructions.md", COPILOT_RULE, HERE),
                };
                (
                    vec![target(root.join(rule), content)],
                    vec![server(folder.join("mcp.json"), "servers", true, arguments)],
                )
            }
        };
        targets.extend(settings);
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

/// Each overrides those after it.
fn gemini_settings(own: &Path, home: Option<PathBuf>) -> Vec<PathBuf> {
    let system = Path::new(match std::env::consts::OS {
        "macos" => "/Library/Application Support/GeminiCli",
        "windows" => r"C:\ProgramData\gemini-cli",
        _ => "/etc/gemini-cli",
    });
    let enforced =
        variable("GEMINI_CLI_SYSTEM_SETTINGS_PATH").unwrap_or(system.join("settings.json"));
    let defaults = variable("GEMINI_CLI_SYSTEM_DEFAULTS_PATH")
        .unwrap_or(enforced.with_file_name("system-defaults.json"));
    let user = home.map(|home| home.join("settings.json"));
    [enforced, own.to_owned()].into_iter().chain(user).chain([defaults]).collect()
}
