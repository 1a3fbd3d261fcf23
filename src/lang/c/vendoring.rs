//! What copies that follow Chromium's custom leave in a tree.

use crate::lang::vendoring::Vendoring;

pub(in crate::lang) static VENDORING: Vendoring =
    Vendoring { manifests: &["README.chromium"], ..Vendoring::NONE };
