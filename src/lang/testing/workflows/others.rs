//! GitLab, CircleCI, Azure, Travis and their like. A job is set aside if all its commands are in
//! sight and none may run tests. All else in the file counts, unless that leaves no job.

use serde_json::Value;

use super::commands::{Commands, is_test_name};
use crate::lang::strings;
use crate::lang::testing::Tree;
use crate::lang::testing::packages::{is_listed, members, remove};

const COMMANDS: &str = "script *_script run command commands bash pwsh powershell";
/// With one of these a job does what is written elsewhere, or leaves something for another.
const LINKS: &str = "extends trigger template task plugins artifacts publish persist_to_workspace";
/// With one of these a file has jobs that are not in it.
const INCLUDES: &str = "include extends template orbs language";
const PLAIN_STEPS: &str =
    "checkout run *_cache attach_workspace store_* script bash pwsh powershell";

pub fn changes_tests(tree: &dyn Tree, mut old: Value, mut new: Value) -> bool {
    let commands = Commands::new(tree);
    let is_idle = [&mut old, &mut new].map(|root| {
        remove(root, &[], "notifications");
        let count = set_aside(&commands, root);
        count > 0 && !has_key(root, COMMANDS) && !has_key(root, INCLUDES) && !has_key(root, "steps")
    });
    !(is_idle[1] && (is_idle[0] || old.is_null())) && old != new
}

/// Removes the idle jobs below a value, and counts them.
fn set_aside(commands: &Commands, value: &mut Value) -> usize {
    let mut count = 0;
    let mut keeps = |name: &str, inner: &mut Value| {
        let is_job = inner.get("script").is_some() || inner.get("steps").is_some();
        let is_idle = is_job && !name.starts_with('.') && is_idle(commands, name, inner);
        count += if is_job { usize::from(is_idle) } else { set_aside(commands, inner) };
        !is_idle
    };
    match value {
        // Steps and reusable commands are parts of other jobs.
        Value::Object(object) => object
            .retain(|name, inner| is_listed("steps commands default", name) || keeps(name, inner)),
        Value::Array(items) => items.retain_mut(|inner| keeps("", inner)),
        _ => {}
    }
    count
}

fn is_idle(commands: &Commands, key: &str, job: &Value) -> bool {
    let names = ["name", "job", "stage"].into_iter().filter_map(|field| job[field].as_str());
    let is_plain = |step: &Value| {
        let mut kinds = strings(step).chain(members(step).map(|member| member.0.as_str()));
        kinds.any(|kind| is_listed(PLAIN_STEPS, kind))
    };
    !names.chain([key]).any(is_test_name)
        && !has_key(job, LINKS)
        && job["steps"].as_array().into_iter().flatten().all(is_plain)
        && !may_run_tests(commands, job, false)
}

fn may_run_tests(commands: &Commands, value: &Value, is_command: bool) -> bool {
    match value {
        // GitLab's `!reference [.job, script]` reads as a list of names.
        Value::String(text) => is_command && (text == "script" || commands.may_run_tests(text)),
        Value::Array(items) => items.iter().any(|item| may_run_tests(commands, item, is_command)),
        _ => members(value).any(|it| may_run_tests(commands, it.1, is_listed(COMMANDS, it.0))),
    }
}

fn has_key(value: &Value, list: &str) -> bool {
    value.as_array().into_iter().flatten().any(|item| has_key(item, list))
        || members(value).any(|(key, inner)| is_listed(list, key) || has_key(inner, list))
}
