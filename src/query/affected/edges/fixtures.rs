//! Fixtures that reach a test other than as the nearest one of a parameter's name, which is a link.

use super::Edges;
use crate::base::paths;
use crate::facts::DeclFlags;
use crate::link::{Key, Link, MarkKind, Outcome};
use crate::query::affected::network::Why;
use crate::query::affected::nodes::{Arrival, Aspect, Node};
use crate::query::affected::program::Found;

impl<'p, 'g> Edges<'p, 'g> {
    pub(super) fn requests_for(&mut self, (home, fixture): Found<'p, 'g>) {
        let (program, scope) = (self.program, home.node(fixture.parent().index()));
        let is_text = |link: &&Link| link.outcome == Outcome::Text;
        // Its decorator can give it another name.
        let above =
            home.leaving(fixture).filter(is_text).filter(|it| it.line < fixture.outline().line);
        let request = |from| Arrival::new(from, Why::IsSetUpBy).gated(scope);
        for name in above.map(|link| home.name(link.name)).chain([fixture.name()]) {
            for user in program.readers(Key::texts(name).take(1).chain([Key::mention(name)])) {
                // Whatever its folder, a plugin comes after all the set-up files.
                let is_in_order = program.tests(user).is_some()
                    || paths::file_name(user.path()) == paths::file_name(home.path());
                let is_above = is_in_order
                    && program.tests(home).is_none()
                    && paths::is_inside(user.path(), paths::folder(home.path()));
                for mark in
                    user.marks(MarkKind::Request).iter().filter(|it| user.name(it.name) == name)
                {
                    // A fixture or an inherited test gets what is nearest to the running test.
                    let is_shared = user.own_end(mark.from).is_some_and(|asker| {
                        asker.has(DeclFlags::FIXTURE) || !asker.parent().is_file()
                    });
                    if mark.target.is_none() || (is_shared && !is_above && scope != user.root()) {
                        self.add(request(user.marker(mark)).at(mark.line));
                    }
                }
                // A mark can ask for a fixture with a string, in code that knows of the runner.
                let is_for_tests = user.id == home.id
                    || user.file.is_test_code()
                    || program.tests(user).is_some()
                    || user
                        .marks(MarkKind::Import)
                        .iter()
                        .any(|it| user.name(it.name).contains("pytest"))
                    || !user.marks(MarkKind::Request).is_empty();
                let texts =
                    user.links().links.edges.iter().filter(|it| is_for_tests && is_text(it));
                for link in texts.filter(|link| user.name(link.name) == name) {
                    let asker = user.own_end(link.from).map(|it| user.owner(it, link.line));
                    self.found.extend(asker.map(|asker| request(asker).at(link.line)));
                }
            }
            let spellers = program.spellers_of(home.family, name).into_iter();
            self.found.extend(spellers.map(|edge| request(edge.from).at(edge.line)));
            let tests = program.dependents().of_fixtures.get(name).into_iter().flatten();
            for id in tests.filter_map(|path| program.id_of(path)) {
                self.add(request(Node::Aspect(id, Aspect::Setup)));
            }
            let extends_foreign = home.marks(MarkKind::Request).iter().any(|mark| {
                mark.target.is_none()
                    && home.name(mark.name) == name
                    && home.own_end(mark.from) == Some(fixture)
            });
            if extends_foreign || (home.ecosystem.is_foreign_fixture)(name) {
                self.add(Arrival::new(scope, Why::IsSetUpBy));
            }
        }
    }
}
