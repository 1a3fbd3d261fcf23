//! Java, Kotlin and Scala, which share their packages and call each other.
//!
//! A declaration is found by its package clause, wherever its file is. Of several with one full
//! name, the one nearest in the tree is taken, which is the one in the user's own module.

pub mod api;
mod application;
mod dependencies;
pub mod java;
#[cfg(feature = "kotlin")]
pub mod kotlin;
#[cfg(feature = "kotlin")]
mod kotlin_repair;
mod modules;
pub mod mybatis;
#[cfg(feature = "scala")]
pub mod scala;
pub mod settings;
pub mod testing;
pub mod vendoring;

const REFLECTION: &[&str] = &["getMethod", "getMethods", "getDeclaredMethod", "getDeclaredMethods"];
const LOADERS: &[&str] = &[
    "forName",
    "loadClass",
    "ServiceLoader",
    "SpringBootTest",
    "WebMvcTest",
    "WebFluxTest",
    "DataJpaTest",
    "ContextConfiguration",
    "SpringJUnitConfig",
    "QuarkusTest",
    "MicronautTest",
];
