//! Frameworks and tools that run code which nothing imports, in ways that are not modelled.

use super::{Code, Tree};
use crate::base::paths;
use crate::facts::{Decl, DeclKind, Expr};

pub struct Framework {
    pub name: &'static str,
    pub reach: Reach,
    /// A project uses it if any of its files imports one of these, or something below it.
    imports: &'static [&'static str],
    /// Or if it has a file whose name starts with one of these.
    files: &'static [&'static str],
}

/// The code that a test may run through it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// That of the test's project, and of the projects that this one uses.
    Project,
    /// All in its ecosystem: it scans whatever the build puts beside the tests.
    Ecosystem,
    /// All there is, for the tests that use it: they talk to servers in any language.
    Repository,
}

const fn imported(name: &'static str, reach: Reach, imports: &'static [&'static str]) -> Framework {
    Framework { name, reach, imports, files: &[] }
}

const fn configured(name: &'static str, files: &'static [&'static str]) -> Framework {
    Framework { name, reach: Reach::Project, imports: &[], files }
}

pub static BROWSER: Framework = imported(
    "a browser",
    Reach::Repository,
    &[
        "selenium",
        "selenium-webdriver",
        "org.openqa.selenium",
        "OpenQA.Selenium",
        "playwright",
        "com.microsoft.playwright",
        "Microsoft.Playwright",
        "puppeteer",
        "webdriverio",
        "@wdio",
        "splinter",
        "testcafe",
        "nightwatch",
        "com.codeborne.selenide",
    ],
);
/// Its tests may run what a compiler has made of the code.
pub static SCRIPT: Framework = imported("the project's script", Reach::Project, &[]);

static FRAMEWORKS: &[Framework] = &[
    imported(
        "Django",
        Reach::Project,
        &[
            "django.test",
            "django.urls",
            "django.apps",
            "django.db",
            "django.core.management",
            "django.conf.urls",
            "pytest_django",
            "rest_framework.test",
        ],
    ),
    imported("Pyramid", Reach::Project, &["pyramid.config", "pyramid.paster"]),
    imported("Connexion", Reach::Project, &["connexion"]),
    imported("Odoo", Reach::Project, &["odoo"]),
    imported("Frappe", Reach::Project, &["frappe"]),
    imported("Airflow", Reach::Project, &["airflow.models"]),
    imported("Home Assistant", Reach::Project, &["homeassistant"]),
    configured("Scrapy", &["scrapy.cfg"]),
    configured("Nuxt", &["nuxt.config."]),
    configured("Nitro", &["nitro.config."]),
    configured("Ember", &["ember-cli-build."]),
    configured("AdonisJS", &["adonisrc.", ".adonisrc."]),
    configured("Sails", &[".sailsrc"]),
    configured("Redwood", &["redwood.toml"]),
    imported("Fastify's autoload", Reach::Project, &["@fastify/autoload", "fastify-autoload"]),
    imported("Strapi", Reach::Project, &["@strapi/strapi"]),
    imported("Egg", Reach::Project, &["egg-mock", "@eggjs/mock"]),
    imported("LoopBack", Reach::Project, &["@loopback/boot"]),
    imported("Meteor", Reach::Project, &["meteor"]),
    imported("unplugin-auto-import", Reach::Project, &["unplugin-auto-import"]),
    imported("Rails", Reach::Project, &["rails/engine", "rails/test_help", "rspec/rails"]),
    imported("Hanami", Reach::Project, &["hanami"]),
    imported(
        "Symfony",
        Reach::Project,
        &["Symfony.Bundle.FrameworkBundle", "ApiPlatform.Symfony.Bundle.Test"],
    ),
    imported("Laravel", Reach::Project, &["Orchestra.Testbench", "Laravel.Lumen.Testing"]),
    imported("CakePHP", Reach::Project, &["Cake.TestSuite"]),
    imported("CodeIgniter", Reach::Project, &["CodeIgniter.Test"]),
    imported("Drupal", Reach::Project, &["Drupal.Tests", "Drupal.KernelTests"]),
    imported("Laminas", Reach::Project, &["Laminas.Test"]),
    imported(
        "Spring",
        Reach::Ecosystem,
        &[
            "org.springframework.boot.test",
            "org.springframework.boot.webmvc.test",
            "org.springframework.test.context",
        ],
    ),
    imported("Quarkus", Reach::Ecosystem, &["io.quarkus.test"]),
    imported("Micronaut", Reach::Ecosystem, &["io.micronaut.test"]),
    imported("Play", Reach::Ecosystem, &["play.test", "play.api.test", "org.scalatestplus.play"]),
    imported(
        "Jakarta EE",
        Reach::Ecosystem,
        &["org.jboss.arquillian", "org.jboss.weld", "org.glassfish.jersey.test"],
    ),
    imported("Cucumber", Reach::Ecosystem, &["io.cucumber"]),
    imported("ArchUnit", Reach::Ecosystem, &["com.tngtech.archunit"]),
    imported(
        "ASP.NET Core",
        Reach::Ecosystem,
        &[
            "Microsoft.AspNetCore.Mvc.Testing",
            "Microsoft.AspNetCore.TestHost",
            "Aspire.Hosting.Testing",
            "Alba",
        ],
    ),
];

impl Framework {
    pub fn named(name: &str) -> Option<&'static Self> {
        FRAMEWORKS.iter().find(|framework| framework.name == name)
    }

    /// Those that the file imports.
    pub fn imported_by(code: Code) -> impl Iterator<Item = &'static Self> + use<> {
        let imports = imports_of(code);
        FRAMEWORKS.iter().filter(move |framework| framework.is_among(&imports))
    }

    /// Those that have their settings in the folder.
    pub fn configured_in<'a>(
        tree: &'a dyn Tree,
        folder: &'a str,
    ) -> impl Iterator<Item = &'static Self> + 'a {
        let has = move |start: &&str| {
            let (start, all) = (paths::join(folder, start), tree.paths());
            all.get(all.partition_point(|path| *path < start))
                .is_some_and(|path| path.starts_with(&start))
        };
        FRAMEWORKS.iter().filter(move |framework| framework.files.iter().any(has))
    }

    pub fn is_imported_by(&self, code: Code) -> bool {
        self.is_among(&imports_of(code))
    }

    fn is_among(&self, imports: &[String]) -> bool {
        let mut rests = imports
            .iter()
            .flat_map(|path| self.imports.iter().filter_map(|own| path.strip_prefix(own)));
        rests.any(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
    }
}

/// The modules that a file imports, and the names, with dots between their parts in every language.
fn imports_of(code: Code) -> Vec<String> {
    let facts = code.facts;
    let path_of = |alias: &Decl| {
        let (mut parts, mut expr) = (Vec::new(), facts.expr(alias.value));
        while let Expr::Member { of, name, .. } = *expr {
            parts.push(facts.name(name));
            expr = facts.expr(of);
        }
        parts.push(facts.name(match *expr {
            Expr::Module(index) => facts.specifiers[index as usize],
            Expr::Name { name, .. } => name,
            _ => return None,
        }));
        Some(parts.into_iter().rev().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("."))
    };
    let aliases = facts.decls.iter().filter(|decl| decl.kind == DeclKind::Alias);
    code.specifiers().map(str::to_owned).chain(aliases.filter_map(path_of)).collect()
}
