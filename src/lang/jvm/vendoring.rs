//! What copies of Maven projects leave in a tree.

use crate::lang::vendoring::Vendoring;

pub(in crate::lang) static VENDORING: Vendoring =
    Vendoring { manifests: &["pom.xml"], ..Vendoring::NONE };
