//! What a build publishes: its public and protected declarations, unless it makes a program.

use crate::base::paths;
use crate::lang::api::code::{self, Declared};
use crate::lang::api::shape::Shape;
use crate::lang::api::signature::{self, Style};
use crate::lang::api::{Api, Files, Package, between};

/// What only the build of a program has, with quotes and spaces left out.
const PROGRAM_SIGNS: &[&str] = &[
    "<artifactId>spring-boot-maven-plugin",
    "<artifactId>quarkus-maven-plugin",
    "<packaging>war",
    "<maven.deploy.skip>true",
    "id(org.springframework.boot)",
    "idorg.springframework.boot",
    "plugin:org.springframework.boot",
    "plugins.spring.boot",
    "android.application",
    "androidApplication",
    "micronaut.application",
    "io.ktor.plugin",
    "id(io.quarkus)",
    "idio.quarkus",
    "id(application)",
    "idapplication",
    "plugin:application",
    "application{",
    "enablePlugins(PlayScala",
];

const BUILT: Api = Api {
    manifests: &["pom.xml", "build.gradle", "build.gradle.kts", "build.sbt"],
    package,
    is_library,
    ..Api::DEFAULT
};

pub static JAVA: Api = Api { languages: &["java"], shape: java_shape, ..BUILT };

pub static KOTLIN_AND_SCALA: Api = Api {
    languages: &["kotlin", "scala"],
    is_hidden: |code, offset| {
        let line = code.before(offset).rsplit('\n').next().unwrap_or_default();
        let modifiers = line.rsplit(['(', ',', '{']).next().unwrap_or_default();
        modifiers.split([' ', '[']).any(|word| matches!(word, "internal" | "private"))
    },
    shape: |declared| signature::shape(declared, Style::INFERRED.with_keywords()),
    ..BUILT
};

fn java_shape(declared: &Declared) -> Shape {
    let mut shape = signature::shape(declared, Style::WRITTEN).respell(plain);
    // Nobody has to give the element of an annotation that has a default.
    shape.is_required &= !declared.tokens().windows(2).any(|pair| pair == [")", "default"]);
    shape
}

/// A type without packages and without the default of an element, and what is thrown in order.
fn plain(tokens: &[&str]) -> String {
    let mut kept = Vec::<&str>::new();
    for &token in code::cut(tokens, &["default"]).0 {
        match token {
            "." if kept.pop_if(|last| last.starts_with(char::is_lowercase)).is_some() => {}
            "..." => kept.extend(["[", "]"]),
            _ => kept.push(token),
        }
    }
    let (result, thrown) = code::cut(&kept, &["throws"]);
    let mut parts = code::split(thrown, &[","]);
    parts.sort_unstable();
    parts.insert(0, result);
    code::spell(&parts.join(&"throws"))
}

fn package(files: &dyn Files, manifest: &str) -> Option<Package> {
    let text =
        if paths::file_name(manifest) == "pom.xml" { files.read(manifest) } else { String::new() };
    let own = match text.split_once("<parent>").zip(text.split_once("</parent>")) {
        Some(((before, _), (_, after))) => [before, after].concat(),
        None => text,
    };
    Some(Package::new(manifest, between(&own, "<artifactId>", "<")))
}

fn is_library(files: &dyn Files, package: &Package) -> bool {
    let text = files.read(&package.manifest);
    let is_sign = |line: &str| {
        let line = line.replace([' ', '\t', '"', '\''], "");
        !line.starts_with("//")
            && !line.contains("applyfalse")
            && (line == "application" || PROGRAM_SIGNS.iter().any(|sign| line.contains(sign)))
    };
    let is_published = ["maven-publish", "java-library", "<distributionManagement>"];
    is_published.iter().any(|sign| text.contains(sign))
        || !(text.lines().any(is_sign) || files.serves_routes(&package.folder))
}
