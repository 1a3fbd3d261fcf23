//! Code that expects a site to fail, or allows for it.

use super::{Fault, Judge, Verdict};
use crate::base::error::Result;
use crate::query::answers::Breakage;
use crate::query::diff::texts::words;

/// These stand on the line of the site or shortly before it.
const LINES_ABOVE: u32 = 2;
const EXPECTATIONS: [&str; 4] = ["raises", "assertRaises", "toThrow", "@ts-expect-error"];
/// These ask for the name first.
const PROBES: [&str; 5] = ["hasattr", "respond_to", "method_exists", "function_exists", "typeof"];
/// These catch the failure shortly after it.
const LINES_BELOW: u32 = 3;
const HANDLED: [&str; 5] =
    ["ImportError", "ModuleNotFoundError", "AttributeError", "NameError", "NoMethodError"];

impl<'g> Judge<'_, 'g> {
    pub(super) fn unless_guarded(
        &self,
        fault: Fault<'g>,
        is_checked: bool,
    ) -> Result<Option<Fault<'g>>> {
        let (differences, text) = (self.differences, self.differences.texts.of(fault.owner.file)?);
        let above = fault.line.saturating_sub(LINES_ABOVE).max(1)..=fault.line;
        for line in
            above.clone().filter(|&it| EXPECTATIONS.iter().any(|word| text.line(it).contains(word)))
        {
            // One that was there before has expected something else.
            let is_new = |line| differences.had_line(fault.owner, line, None).map(|had| !had);
            if is_new(line)? || is_new(fault.line)? {
                return Ok(None);
            }
        }
        let has =
            |line: u32, wanted: &[&str]| words(text.line(line)).any(|word| wanted.contains(&word));
        let is_probed =
            above.into_iter().any(|line| has(line, &PROBES) && has(line, &[&fault.name]));
        let is_handled = (fault.line + 1..=fault.line + LINES_BELOW)
            .any(|line| has(line, &["except", "rescue"]) && has(line, &HANDLED));
        let after = text.rest_of_line(fault.line, fault.column + fault.name.len() as u32);
        let is_guarded = fault.owner.file.language.behaviour.binds_members_late()
            && matches!(fault.kind, Breakage::Missing | Breakage::Import)
            && (is_probed || is_handled || (after.starts_with("?.") && !is_checked));
        let verdict =
            if is_guarded { Verdict::Suspected("the code allows for that") } else { fault.verdict };
        Ok(Some(Fault { verdict, ..fault }))
    }
}
