//! One row for each change, however many public paths lead to it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::routes::is_served;
use crate::base::error::Result;
use crate::graph::SymbolRef;
use crate::query::diff::changes::Differences;
use crate::query::diff::{ApiChange, Bump, ChangeKind};

/// A difference under one public path. Of two things here, the old one comes first.
#[derive(Clone)]
pub struct Finding<'g> {
    pub name: String,
    pub path: String,
    /// The package's folder.
    pub package: String,
    /// Which versions have the name.
    pub sides: [bool; 2],
    /// What it stands for there, unless that is no symbol of the repository.
    pub symbols: [Option<SymbolRef<'g>>; 2],
    /// The file that declares or re-exports it.
    pub holder: SymbolRef<'g>,
    pub signatures: [Option<String>; 2],
    pub bump: Bump,
    pub is_reexport: bool,
    pub is_inherited: bool,
    /// It is that of a trait, and its symbol is the type.
    pub is_implementation: bool,
}

pub fn fold<'g>(
    differences: &Differences<'g>,
    findings: Vec<Finding<'g>>,
) -> Result<Vec<ApiChange>> {
    let mut certain = Vec::new();
    for finding in findings {
        if is_certain(differences, &finding)? {
            certain.push(finding);
        }
    }
    // What a base or a module declares itself gives the row its name.
    certain.sort_by_key(|it| {
        (it.is_inherited, it.symbols[0].or(it.symbols[1]).unwrap_or(it.holder), it.is_reexport)
    });
    let arrivals = certain
        .iter()
        .filter(|it| it.sides == [false, true] && !it.is_implementation && !it.is_inherited);
    let arrivals: FxHashMap<_, _> = arrivals.filter_map(|it| Some((it.symbols[1]?, it))).collect();
    let arrival = |finding: &Finding<'g>| {
        let old = finding.symbols[0]
            .filter(|_| finding.sides == [true, false] && !finding.is_implementation)?;
        // To its clients, a route at another address is another route.
        let new = differences.pairing.successor(old).filter(|_| !is_served(old))?;
        let mut kinds = differences.pairing.kinds(old, new);
        kinds.retain(|kind| *kind != ChangeKind::Body);
        let is_displaced = kinds.iter().any(|kind| *kind != ChangeKind::Signature);
        Some((kinds, *arrivals.get(&new).filter(|_| is_displaced)?))
    };
    let displaced = certain.iter().filter_map(arrival).filter_map(|(_, new)| new.symbols[1]);
    let displaced: FxHashSet<_> = displaced.collect();

    let (mut rows, mut places) = (Vec::<ApiChange>::new(), FxHashMap::<_, usize>::default());
    for finding in &certain {
        let [old, new] = finding.symbols;
        let [old_signature, mut new_signature] = finding.signatures.clone();
        let is_only_passed_on = finding.is_reexport
            && match finding.symbols {
                [Some(old), None] => differences.successor(old)?.is_some(),
                [None, Some(new)] => differences.predecessor(new)?.is_some(),
                _ => false,
            };
        let (kinds, symbol) = match (finding.sides, arrival(finding)) {
            ([true, true], _) => (vec![ChangeKind::Signature], new),
            (_, Some((kinds, arrival))) => {
                new_signature.clone_from(&arrival.signatures[1]);
                (kinds, arrival.symbols[1])
            }
            ([true, false], _) => (vec![ChangeKind::Removed], old.filter(|_| !is_only_passed_on)),
            _ if new.is_some_and(|new| displaced.contains(&new)) && !finding.is_implementation => {
                continue;
            }
            _ => (vec![ChangeKind::Added], new.filter(|_| !is_only_passed_on)),
        };
        let symbol = symbol.unwrap_or(finding.holder);
        let last_name = finding.name.rsplit('.').next().unwrap_or_default();
        let key = |name: &str, is_for_heirs| {
            (finding.sides, symbol, &finding.package, name.to_owned(), is_for_heirs)
        };
        let of_base = places.get(&key(last_name, true)).filter(|_| finding.is_inherited);
        if let Some(&place) = of_base.or(places.get(&key(&finding.name, false))) {
            let row = &mut rows[place];
            row.paths.extend((!row.paths.contains(&finding.path)).then(|| finding.path.clone()));
            row.bump = row.bump.max(finding.bump);
            continue;
        }
        // What a type gains with a new base is told by the row of the type, unless it is a duty.
        if finding.is_inherited
            && finding.bump != Bump::Major
            && !finding.sides[0]
            && new.map_or(Ok(None), |new| differences.predecessor(new))?.is_some()
        {
            continue;
        }
        places.insert(key(&finding.name, false), rows.len());
        if !finding.is_inherited {
            places.insert(key(last_name, true), rows.len());
        }
        rows.push(ApiChange {
            kinds,
            name: finding.name.clone(),
            package: shown(&finding.package),
            paths: vec![finding.path.clone()],
            symbol: symbol.into(),
            bump: finding.bump,
            old_signature,
            new_signature,
        });
    }
    // Files for several platforms declare the same thing, and change alike.
    let mut seen = FxHashSet::default();
    rows.retain(|row| {
        let signatures = [&row.old_signature, &row.new_signature].map(Clone::clone);
        seen.insert((row.package.clone(), row.name.clone(), row.paths.clone(), signatures))
    });
    Ok(rows)
}

/// Not if a generator wrote it, or if one side's file was not read or was misread there.
fn is_certain<'g>(differences: &Differences<'g>, finding: &Finding<'g>) -> Result<bool> {
    for (side, other) in [differences.new, differences.old].into_iter().enumerate() {
        let Some(symbol) =
            finding.symbols[side].or(Some(finding.holder).filter(|_| finding.sides[side]))
        else {
            continue;
        };
        let is_unread = |path| differences.unanalysed.iter().any(|entry| entry.path == path);
        if is_unread(symbol.path())
            || is_unread(finding.holder.path())
            || differences.is_generated(symbol.file)?
        {
            return Ok(false);
        }
        if let Some(file) =
            other.file(symbol.path())?.filter(|file| file.outline.syntax_error.is_some())
            && finding.sides != [true, true]
            && !symbol.is_file()
            && file.symbol(symbol.key().as_str()).is_none()
            && differences.is_written_in(symbol, file)?
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A package's folder as answers have it.
pub fn shown(folder: &str) -> String {
    if folder.is_empty() { "." } else { folder }.to_owned()
}
