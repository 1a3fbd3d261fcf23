//! The ecosystems in which a few words of a project file tell a library from an application.

use super::code::{self, Lexicon};
use super::shape::Shape;
use super::signature::{self, Style};
use super::{Api, Imports, Package, between, module_path};
use crate::base::paths;
use crate::lang::formats;

pub static CSHARP: Api = Api {
    languages: &["csharp", "razor"],
    manifests: &["*.csproj"],
    package: |files, manifest| {
        let text = files.read(manifest);
        let name = between(&text, "<PackageId>", "<").filter(|name| !name.contains('$'));
        Some(Package::new(manifest, name.or(Some(module_path(paths::file_name(manifest))))))
    },
    is_library: |files, package| {
        let text = files.read(&package.manifest).to_ascii_lowercase();
        let signs = [
            ".sdk.web",
            ".sdk.worker",
            "blazorwebassembly",
            "exe</outputtype",
            "<ispackable>false",
        ];
        !signs.iter().any(|sign| text.contains(sign))
    },
    shape: |declared| signature::shape(declared, Style::WRITTEN.with_keywords()),
    ..Api::DEFAULT
};

pub static DART: Api = Api {
    languages: &["dart"],
    manifests: &["pubspec.yaml"],
    package: |files, manifest| {
        let name = formats::yaml_member(&files.read(manifest), "name").unwrap_or_default();
        Some(Package::new(manifest, name.as_str()))
    },
    is_library: |files, package| {
        let target = formats::yaml_member(&files.read(&package.manifest), "publish_to");
        !target.is_ok_and(|target| target == "none") && !files.has(&package.path("lib/main.dart"))
    },
    address: |_, package, file| match package.has_manifest() {
        true => paths::relative(&file.path, &package.folder)
            .strip_prefix("lib/")
            .filter(|path| !path.starts_with("src/"))
            .map(str::to_owned),
        false => Some(file.path.clone()),
    },
    imports: Imports::Marked,
    ..Api::DEFAULT
};

pub static PHP: Api = Api {
    languages: &["php", "blade"],
    manifests: &["composer.json"],
    package: |files, manifest| {
        let project = formats::json(&files.read(manifest)).unwrap_or_default();
        Some(Package::new(manifest, project["name"].as_str()))
    },
    is_library: |files, package| {
        let project = formats::json(&files.read(&package.manifest)).unwrap_or_default();
        package.name.is_some()
            && project["type"] != "project"
            && !files.has(&package.path("artisan"))
    },
    is_hidden: signature::is_documented_as_internal,
    shape: |declared| signature::shape(declared, Style::INFERRED.with_keywords()),
    ..Api::DEFAULT
};

pub static RUBY: Api = Api {
    languages: &["ruby", "builder", "erb"],
    manifests: &["*.gemspec", "Gemfile"],
    package: |_, manifest| {
        Some(Package::new(manifest, paths::file_name(manifest).strip_suffix(".gemspec")))
    },
    is_library: |_, package| package.name.is_some(),
    address: |_, package, file| {
        let is_shipped = |folder| paths::is_inside(&file.path, &package.path(folder));
        (!package.has_manifest() || is_shipped("lib") || is_shipped("app")).then(String::new)
    },
    lexicon: Lexicon::Hashes,
    shape: |declared| signature::shape(declared, Style::INFERRED),
    ..Api::DEFAULT
};

pub static SWIFT: Api = Api {
    languages: &["swift"],
    manifests: &["Package.swift"],
    package: |files, manifest| {
        let text = files.read(manifest);
        let call = text.split_once("Package(").map(|(_, call)| call);
        Some(Package::new(manifest, call.and_then(|call| between(call, "\"", "\""))))
    },
    is_library: |files, package| files.read(&package.manifest).contains(".library("),
    shape: |declared| signature::shape(declared, Style::INFERRED),
    ..Api::DEFAULT
};

pub static LUA: Api = Api {
    languages: &["lua"],
    address: |_, _, file| Some(module_path(&file.path).to_owned()),
    imports: Imports::Marked,
    shape: |declared| signature::shape(declared, Style::INFERRED),
    ..Api::DEFAULT
};

/// A contract is public in an application too. Its numbers count and its options do not.
pub static PROTO: Api = Api {
    languages: &["proto"],
    shape: |declared| {
        let tokens = declared.tokens();
        let written = code::cut(&tokens, &["[", "{", ";"]).0;
        let text = declared.code.one_line(written);
        Shape { text, kind: Some(code::spell(written)), ..Shape::default() }
    },
    ..Api::DEFAULT
};
