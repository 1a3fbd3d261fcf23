//! The dependencies whose types are declared.

use super::java::JAVA;
use crate::lang::dependency;
use crate::link::policy::Dependency;

pub static DEPENDENCIES: [Dependency; 3] = [
    dependency!(
        JAVA,
        "org.springframework.beans org.springframework.context org.springframework.web.context \
         jakarta.inject javax.inject jakarta.enterprise.inject javax.enterprise.inject",
        "java/prelude.injection.java"
    ),
    dependency!(JAVA, "org.springframework.data", "java/prelude.spring_data.java"),
    dependency!(JAVA, "reactor.core.publisher", "java/prelude.reactor.java"),
];
