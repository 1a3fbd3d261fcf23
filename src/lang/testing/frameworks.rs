//! Frameworks and tools that run code which nothing imports, in ways that are not modelled.

use super::{Code, Tree};
use crate::base::paths;
use crate::facts::is_of_package;

pub struct Framework {
    pub name: &'static str,
    pub reach: Reach,
    /// A project uses it if any of its files imports one of these, or something below it.
    pub imports: &'static [&'static str],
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

pub static FRAMEWORKS: &[Framework] = &[
    configured("Django's own code", &["django/apps/registry.py"]),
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
        let is_own = |path: String| self.imports.iter().any(|own| is_of_package(&path, own));
        code.facts().imported_paths().any(is_own)
    }
}
