//! The projects of a workspace: their names, and which of them can use which.

use crate::support::{Repo, fields};

const RANGE: &str = "HEAD~1..HEAD";

#[test]
fn projects_are_listed_by_the_names_that_their_builds_give_them() {
    let repo = Repo::with(&[
        (".revgraph.toml", "[tests]\nselect_all = ['all.txt']\n"),
        ("dart/pubspec.yaml", "name: shop_dart\n"),
        ("dart/lib/cart.dart", "class Cart {}"),
        ("dotnet/src/Shop.Core.csproj", "<Project/>"),
        ("dotnet/src/Cart.cs", "class Cart {}"),
        ("go/go.mod", "module example.com/shop\n"),
        ("go/cart.go", "package shop"),
        ("gradle/settings.gradle", "include 'a:b',\n  'c' // , 'd'\nproject(':c').name = 'till'\n"),
        ("gradle/build.gradle", ""),
        ("gradle/a/b/src/main/java/Cart.java", "class Cart {}"),
        ("gradle/c/src/main/java/Till.java", "class Till {}"),
        (
            "maven/pom.xml",
            "<project><parent><artifactId>all</artifactId></parent><artifactId>shop-api</artifactId></project>",
        ),
        ("maven/src/main/java/Door.java", "class Door {}"),
        ("php/composer.json", r#"{"name": "acme/shop"}"#),
        ("php/Cart.php", "<?php class Cart {}"),
        ("python/pyproject.toml", "[project]\nname = 'shop-py'\n"),
        ("python/cart.py", "pass\n"),
        ("ruby/shop_gem.gemspec", ""),
        ("ruby/lib/cart.rb", "class Cart\nend"),
        ("setuptools/setup.cfg", "[metadata]\nname = shop-old\n"),
        ("setuptools/till.py", "pass\n"),
        (
            "swift/Package.swift",
            "// Package(name: \"No\")\nlet package = Package(\n  name: \"ShopKit\")",
        ),
        ("web/package.json", r#"{"name": "@shop/web"}"#),
        ("web/cart.ts", "export class Cart {}"),
    ]);
    repo.commit(&[("all.txt", "1")]);
    let listed = repo.run(&["affected", RANGE, "--projects"]).stdout;
    let names = "shop_dart Shop.Core example.com/shop :a:b :till shop-api acme/shop shop-py shop_gem \
        shop-old ShopKit @shop/web";
    assert_eq!(Vec::from_iter(listed.lines()).join(" "), names);
}

#[test]
fn only_the_projects_that_lead_to_a_change_are_listed() {
    let cart = |total| {
        format!("package core; public class Cart {{ public int total() {{ return {total}; }} }}")
    };
    let repo = Repo::with(&[
        ("settings.gradle", "include 'core', 'app', 'other'"),
        ("core/src/main/java/core/Cart.java", &cart(1)),
        (
            "app/src/main/java/Till.java",
            "import core.Cart; class Till { int pay() { return new Cart().total(); } }",
        ),
        ("other/src/main/java/Door.java", "class Door {}"),
    ]);
    repo.commit(&[("core/src/main/java/core/Cart.java", &cart(2))]);
    assert_eq!(repo.run(&["affected", RANGE, "--projects"]).stdout, ":app\n:core\n");
}

/// Whether a test in `app` that has only the word `Cart` is selected for a change to that in `lib`.
fn is_selected(build: &[(&str, &str)], [cart, code]: [&str; 2], test: (&str, &str)) -> bool {
    let repo = Repo::with(&[build, &[(cart, code), test]].concat());
    repo.commit(&[(cart, &code.replace('1', "2"))]);
    fields(&repo, &["affected", RANGE], "/tests", "/path").iter().any(|path| path == test.0)
}

fn is_selected_in_kotlin(build: &[(&str, &str)]) -> bool {
    let cart = ["my-lib/src/main/kotlin/Cart.kt", "package lib\nclass Cart {\n  val size = 1\n}\n"];
    let test = "package app\nclass AppTest {\n  @Test fun runs() { Cart() }\n}\n";
    is_selected(build, cart, ("app/src/test/kotlin/AppTest.kt", test))
}

#[test]
fn a_name_alone_follows_the_dependencies_of_gradle() {
    let (root, own, between) = ("build.gradle", "app/build.gradle.kts", "mid/build.gradle");
    let uses = "dependencies { api project(':my-lib') }";
    for (scripts, is_expected) in [
        (&[(own, "")][..], false),
        (&[(own, "dependencies { api(project(\":mid\")) } // project(\":my-lib\")")], false),
        (&[(root, &format!("project(':mid') {{\n{uses}\n}}\n{uses}"))], false),
        (&[(own, "tasks.zip {\n from(project(\":my-lib\").jar)\n}")], false),
        (&[(own, "dependencies { api(project(\":my-lib\")) }")], true),
        (&[(own, "dependencies { api(projects.myLib) }")], true),
        (&[(own, "dependencies { api(projects.mid) }"), (between, uses)], true),
        (
            &[(
                root,
                "project(':app') {\r\n dependencies { testImplementation project(':my-lib').sourceSets.test.output }\r\n}",
            )],
            true,
        ),
        (&[(root, &format!("subprojects {{\n{uses}\n}}"))], true),
        (&[("gradle/shared.gradle", uses)], true),
        (&[(own, "dependencies { api(project(\":$name\")) }")], true),
        (&[(own, "dependencies { rootProject.subprojects.forEach { api(it) } }")], true),
        (&[(own, "sourceSets.main { java.srcDir(\"../my-lib/src/main/kotlin\") }")], true),
        (&[(own, "dependencies {")], true),
    ] {
        let build = [scripts, &[("settings.gradle", "include 'app', 'mid', 'my-lib'")]].concat();
        assert_eq!(is_selected_in_kotlin(&build), is_expected, "{scripts:?}");
    }
}

#[test]
fn a_name_alone_follows_the_dependencies_of_maven() {
    let pom =
        |name, rest: &str| format!("<project><artifactId>{name}</artifactId>{rest}</project>");
    let uses = |name| {
        format!(
            "<dependencies><dependency><artifactId>{name}</artifactId></dependency></dependencies>"
        )
    };
    for (parent, app, is_expected) in [
        (
            format!("<dependencyManagement>{}</dependencyManagement>", uses("lib")),
            uses("junit"),
            false,
        ),
        (String::new(), uses("lib"), true),
        (String::new(), uses("${library}"), true),
        (uses("lib"), String::new(), true),
    ] {
        let app = pom("app", &format!("<parent><artifactId>all</artifactId></parent>{app}"));
        let (parent, lib) = (pom("all", &parent), pom("lib", ""));
        let build = [("pom.xml", &*parent), ("app/pom.xml", &app), ("my-lib/pom.xml", &lib)];
        assert_eq!(is_selected_in_kotlin(&build), is_expected, "{build:?}");
    }
}

#[test]
fn a_name_alone_follows_the_references_of_dotnet() {
    let cart = ["Lib/Cart.cs", "namespace Lib; class Cart { int size = 1; }"];
    let test =
        ("App/AppTests.cs", "namespace App; class AppTests { [Fact] void Runs() { new Cart(); } }");
    for (file, item, is_expected) in [
        ("App/App.csproj", r#"<PackageReference Include="xunit"/>"#, false),
        ("App/App.csproj", r#"<ProjectReference Include="..\Lib\Lib.csproj"/>"#, true),
        ("App/App.csproj", r#"<ProjectReference Include="@(Libraries)"/>"#, true),
        ("App/App.csproj", r#"<Compile Include="..\Lib\*.cs"/>"#, true),
        ("Directory.Build.props", r#"<ProjectReference Include="$(Root)/Lib.csproj"/>"#, true),
    ] {
        let text = format!("\u{feff}<Project><ItemGroup>{item}</ItemGroup></Project>");
        let build =
            [("Lib/Lib.csproj", "<Project/>"), ("App/App.csproj", "<Project/>"), (file, &text)];
        assert_eq!(is_selected(&build, cart, test), is_expected, "{item}");
    }
}
