//! Compares method signatures across files, for interfaces that are implemented without saying so.

use xxhash_rust::xxh3::xxh3_64;

use crate::facts::ParameterFlags;
use crate::link::types::Bindings;
use crate::link::{DeclRef, Linker, Ty};

impl<'a> Linker<'a> {
    /// Equal for two methods that one can stand in for the other. Zero if generics are involved,
    /// which matches any signature.
    pub(in crate::link) fn signature_hash(
        &mut self,
        method: DeclRef<'a>,
        bindings: Bindings<'a>,
    ) -> u64 {
        let mut text = String::new();
        let is_plain = self.write_signature(method, bindings, &mut text, 4);
        if is_plain { xxh3_64(text.as_bytes()) } else { 0 }
    }

    fn write_signature(
        &mut self,
        function: DeclRef<'a>,
        bindings: Bindings<'a>,
        text: &mut String,
        depth: u32,
    ) -> bool {
        let decl = function.decl();
        let parameters = decl.parameters.iter().map(|parameter| {
            (parameter.annotation, parameter.flags.contains(ParameterFlags::REST))
        });
        parameters.chain([(decl.annotation, false)]).all(|(annotation, is_rest)| {
            text.push_str(if is_rest { "..." } else { "," });
            let declared = if annotation.is_present() {
                self.type_of(function.file, annotation)
            } else {
                Ty::Nothing
            };
            let declared = self.substitute(declared, bindings);
            self.write_type(declared, text, depth)
        })
    }

    fn write_type(&mut self, ty: Ty<'a>, text: &mut String, depth: u32) -> bool {
        let Some(depth) = depth.checked_sub(1) else { return true };
        text.push('(');
        let is_plain = match ty {
            Ty::Generic(_) => false,
            Ty::Function(found) => {
                self.write_signature(found.decls[0], found.bindings, text, depth)
            }
            Ty::Tuple(items) => items.iter().all(|&item| self.write_type(item, text, depth)),
            Ty::Instance(class, bindings) => {
                // Variants of a type for several platforms share a folder, not a file.
                text.extend([
                    class.file.path.rsplit_once('/').map_or("", |(folder, _)| folder),
                    "#",
                    class.name(),
                ]);
                bindings.iter().all(|binding| self.write_type(binding.1, text, depth))
            }
            Ty::External { path, .. } => {
                text.push_str(path);
                true
            }
            _ => {
                text.push(if ty == Ty::Nothing { '-' } else { '?' });
                true
            }
        };
        text.push(')');
        is_plain
    }
}
