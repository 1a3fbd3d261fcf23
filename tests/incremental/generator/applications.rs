//! Prefixes in constants, models that name each other, templates, and clients in another language.

use super::{Form, Kind};

pub const KINDS: &[Kind] = &[
    Kind {
        paths: &["site/$p.py", "site/$p/models.py", "site/$p/__init__.py"],
        headers: &["from django.db import models\nfrom django.shortcuts import render\n\
             from fastapi import APIRouter\nfrom site.$p import *\nfrom site import $p\n\
             router = APIRouter(prefix=$p.$v)"],
        items: &[
            "$v = '/$l'",
            "$v: str = $p.$v + '/$l'",
            "from site import $p\nrouter.include_router($P.router, prefix=$v)",
            "@router.get('/$l/{id}')\ndef $f(id):\n    return render(id, '$p.html')",
            "@router.post(f'{$v}/$l')\ndef $f():\n    return $T.objects.get().$v.$m()",
            "class $T(models.Model):\n    $v = models.ForeignKey('$T', related_name='$l')\n\
             \x20   def $m(self):\n        return self.$l.first().$m()",
        ],
        form: Form::Source,
    },
    Kind {
        paths: &["site/templates/$p.html", "site/$p/templates/$p.html"],
        headers: &["{% extends '$p.html' %}", "{% load static %}"],
        items: &["{% include '$p.html' %}", "{{ item.$v.$m }}"],
        form: Form::Source,
    },
    Kind {
        paths: &["web/$p.ts"],
        headers: &["import axios from 'axios';\nimport * as $p from './$P';"],
        items: &[
            "export const $v = '/$l';",
            "export const client = axios.create();",
            "export function $f(id: string) { return fetch('/$l/' + id); }",
            "export function $f(id: string) { return $p.client.get($p.$v + '/$l/' + id); }",
            "export function $f() { return axios.post('/$l/$l'); }",
        ],
        form: Form::Source,
    },
];
