//! Who renders a template without a link to show it, and which tags and filters that runs.

use super::{Edges, is_named, stem};
use crate::base::paths;
use crate::facts::SymbolKind;
use crate::lang::testing::django::{
    ANY_TEMPLATE, DEFAULT_TEMPLATES, FOREIGN_TEMPLATES, OWN_REQUEST, SHARED_TEMPLATES, is_among,
};
use crate::lang::testing::files;
use crate::link::{Key, MarkKind};
use crate::query::affected::module::Module;
use crate::query::affected::network::Why;
use crate::query::affected::nodes::{Arrival, Aspect, Node, Stage};
use crate::query::affected::program::Program;

const CHANNEL: &str = "template";
/// The variable in which Django looks for a module's tags and filters.
const LIBRARY: &str = "register";

/// The name that it is rendered by, if it lies where Django looks.
pub fn template_name(path: &str) -> Option<&str> {
    let is_store = |folder: &&str| matches!(paths::file_name(folder), "templates" | "jinja2");
    paths::ancestors(path).find(is_store).map(|folder| &path[folder.len() + 1..])
}

impl<'g> Program<'g> {
    /// The code with a string that may stand for a template or an asset: the end of its path, the
    /// start of its name, a pattern, or in a test a folder around it.
    pub(in crate::query::affected) fn naming_file(&self, path: &str) -> Vec<Arrival> {
        let (name, ending) = (template_name(path).unwrap_or(path), files::extension(path));
        let folders = paths::ancestors(path).map(paths::file_name).filter(|it| !it.is_empty());
        let words = [stem(path), "*"].into_iter().chain(folders);
        let may_mean = |user: &Module, text: &str| {
            let text = text.trim_start_matches(['.', '/']).trim_end_matches('/');
            let ends = |whole: &str| {
                whole.strip_suffix(text).is_some_and(|it| it.is_empty() || it.ends_with('/'))
            };
            let starts = text.contains('/') && name.starts_with(text);
            let is_listed = user.file.is_test_code()
                && (text.ends_with(&format!("*.{ending}"))
                    || paths::ancestors(path).any(|folder| {
                        ends(folder) && (text.contains('/') || is_among("templates static", text))
                    }));
            !text.is_empty() && (ends(path) || starts || is_listed)
        };
        let strings = self.strings_with(words).into_iter();
        strings.filter(|(user, text, _)| may_mean(user, text)).map(|string| string.2).collect()
    }

    /// The views of a base that makes up a name with that ending.
    fn views_by_default(&self, name: &str) -> Vec<Arrival> {
        let Some((_, bases)) = DEFAULT_TEMPLATES.iter().find(|it| is_among(it.0, name)) else {
            return Vec::new();
        };
        let mut views = Vec::new();
        for module in self.readers(
            Key::imported_prefixes("django").chain(Key::imported_prefixes("django_filters")),
        ) {
            // An entry of a URLconf may use the base as it is.
            let part = self.part(module);
            if part.is_urlconf && part.imports_any(&["django.views", "django_filters"]) {
                views.extend(part.routes.iter().map(|&route| module.node(route)));
            }
            for mark in module.marks(MarkKind::ForeignBase) {
                let class =
                    module.own_end(mark.from).filter(|_| is_among(bases, module.name(mark.name)));
                let is_nameless =
                    |it: &_| module.children(*it).all(|own| own.name() != "template_name");
                views.extend(class.filter(is_nameless).map(|class| module.node(class.index())));
            }
        }
        views.into_iter().map(|view| Arrival::new(view, Why::MayUse)).collect()
    }
}

impl<'p, 'g> Edges<'p, 'g> {
    pub(super) fn renderers(&mut self) {
        self.pass_on(Stage::Request);
        self.pass_on(Stage::AnyTemplate);
        let senders = [CHANNEL, OWN_REQUEST].map(|channel| self.program.senders(channel));
        let in_code = senders.into_iter().flatten().filter(|sender| !sender.0.is_template());
        self.found.extend(in_code.map(|sender| sender.2));
        for user in self.program.readers(["rf", "async_rf"].map(Key::mention)) {
            let marks = user.marks(MarkKind::Request).iter();
            let marks = marks.filter(|mark| matches!(user.name(mark.name), "rf" | "async_rf"));
            self.found.extend(marks.map(|mark| Arrival::new(user.marker(mark), Why::MayUse)));
        }
    }

    /// Of a template in a string, or in a file that has tags and is not in the graph.
    pub(super) fn renderers_of_anything(&mut self) {
        let (program, tree) = (self.program, self.program.tree);
        self.found.extend(program.senders(ANY_TEMPLATE).into_iter().map(|sender| sender.2));
        let is_unread = |path: &&String| {
            template_name(path).is_some()
                && !program.module(path).is_some_and(Module::is_template)
                && tree.read(path).is_some_and(|text| text.contains("{%") || text.contains("{{"))
        };
        let unread: Vec<_> =
            tree.paths().iter().filter(is_unread).filter_map(|it| template_name(it)).collect();
        let senders = program.senders(CHANNEL).into_iter();
        let naming =
            senders.filter(|(module, sent, _)| unread.contains(&module.name(sent.address)));
        self.found.extend(naming.map(|sender| sender.2));
    }

    pub(super) fn as_template(&mut self, module: &'p Module<'g>, node: Node) {
        let (program, path) = (self.program, module.path());
        let Some(name) = template_name(path).filter(|_| node == module.root()) else { return };
        let folder = name.split_once('/').map_or("", |parts| parts.0);
        let is_foreign = !folder.is_empty()
            && (is_among(FOREIGN_TEMPLATES, folder)
                || program.installed().iter().any(|it| it.contains(folder)));
        // A form is rendered by `str`, and a mail may be sent without a request.
        if is_foreign
            && (folder == "django" || name.contains("mail") || files::extension(name) != "html")
        {
            self.add_sites(Stage::Start, module);
        }
        let is_shared = is_foreign || is_among(SHARED_TEMPLATES, name);
        let stages = [Stage::ForeignView, Stage::AnyTemplate]
            .into_iter()
            .chain(is_shared.then_some(Stage::Render));
        for stage in stages {
            for &site in &program.part(module).sites {
                let edge = Arrival::new(Node::Stage(stage), Why::MayUse);
                self.add(edge.gated(Node::Stage(Stage::Start(site))));
            }
        }
        self.found.extend(program.naming_file(path));
        self.found.extend(program.views_by_default(name));
    }

    /// Loading a library runs none of its tags. One that is known by name runs where it is used.
    pub(super) fn in_tag_library(&mut self, module: &'p Module<'g>, node: Node) {
        let program = self.program;
        let library =
            module.file.symbol(LIBRARY).filter(|_| is_named(module.path(), "templatetags"));
        let is_load =
            |edge: &Arrival| program.module_at(edge.from).is_some_and(Module::is_template);
        let Some(library) = library.map(|it| module.node(it.index())) else {
            if node == module.aspect(Aspect::Whole) && is_named(module.path(), "templatetags") {
                self.add_stage(Stage::AnyTemplate, module);
            }
            return;
        };
        if node == module.aspect(Aspect::Whole) {
            self.found.retain(|edge| !is_load(edge));
            self.add_stage(Stage::AnyTemplate, module);
        } else if node == library {
            let loads = super::super::channels::arriving(program, module.aspect(Aspect::Whole));
            self.found.extend(loads.iter().copied().filter(is_load));
        } else if let Node::Symbol(_, index) = node {
            let (symbol, mut served) =
                (module.symbol(index), module.links().links.channels.served.iter());
            if symbol.kind() == SymbolKind::Function
                && served.any(|it| module.own_end(it.end) == Some(symbol))
            {
                self.found.retain(|edge| (edge.from, edge.why) != (library, Why::IsSetBy));
            }
        }
    }
}
