//! What a rule can say of its node beyond the role.

bitflags::bitflags! {
    /// Switches of a rule, set like `DeclFlags` and `ParameterFlags`.
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Options: u64 {
        /// The node opens a scope for locals.
        const SCOPED = 1;
        /// A block is worth its last expression.
        const TAIL = 1 << 1;
        /// The declaration is no symbol.
        const HIDDEN = 1 << 2;
        /// The declaration is no symbol if it belongs to a literal inside a function.
        const MINOR = 1 << 3;
        /// Each item is a type argument of its own, instead of all being merged into one.
        const EACH = 1 << 4;
        /// The keyword names a field of the expected type.
        const FIELD = 1 << 5;
        /// The name is not an edge.
        const QUIET = 1 << 6;
        /// Its children are the fields of a literal. For a call that is its one argument, as in JSX.
        const PROPS = 1 << 7;
        /// The call runs the constructor of what it names, as `super(...)` does.
        const CHAINED = 1 << 8;
        /// The member is a function, although it is not called here.
        const CALLABLE = 1 << 9;
        /// The variable's value, or the object of a member or a call, is that of the `@match` around.
        const SUBJECT = 1 << 10;
        /// The variable is a local even at the top of a file, the name can only be that of a
        /// local, or the import is not passed on.
        const LOCAL = 1 << 11;
        /// The embedded code declares into the scope around it.
        const INLINE = 1 << 12;
        /// A parameter list takes only keyword arguments after this.
        const ENDS_POSITIONAL = 1 << 13;
        /// The function has a `this` that is not that of the class around it.
        const OWN_THIS = 1 << 14;
        /// Its `@branch` is an alternative to those of the statement around it.
        const CLAUSE = 1 << 15;
        /// An import's path starts at the root of all packages.
        const ROOTED = 1 << 16;
        /// As a member of an object literal, the function has that literal as `this`.
        const BINDS_THIS = 1 << 17;
        /// The node is a string, which may hold a name.
        const TEXT = 1 << 18;
        /// The member or the callee is one of the type that the context expects, or the variable has that.
        const CONTEXTUAL = 1 << 19;
        /// Only a type checker reads it, so it does not run when the file is loaded.
        const ERASED = 1 << 20;
        /// What the condition binds is in sight only where it holds.
        const CONFINED = 1 << 21;
        /// The statement leaves the function.
        const EXITS = 1 << 22;
        /// The statement leaves one round of a loop.
        const JUMPS = 1 << 23;
        /// A constant without a value has the type of the one before.
        const REPEATS = 1 << 24;
        /// The import is a `require`.
        const REQUIRE = 1 << 25;
        /// Inside a macro call, `{NAME}` in the string uses that name.
        const FORMATS = 1 << 25;
        /// The member is one of the instances of the class in whose body it stands.
        const OF_INSTANCES = 1 << 26;
        /// The modifier applies to the declarations that follow it.
        const STICKY = 1 << 27;
        /// These bases are searched after the others.
        const FALLBACK = 1 << 28;
        /// The names are the words of one selector.
        const SELECTOR = 1 << 29;
        /// The member, the callee or the parameter is one of `this`.
        const OF_THIS = 1 << 30;
        /// The declaration of a variable runs its type's constructor.
        const CONSTRUCTS = 1 << 31;
        /// The lambda has the receiver that its context gives it.
        const RECEIVES = 1 << 32;
        /// The member is assigned, and so has `=` after its name.
        const WRITES = 1 << 33;
        /// The package is a part of the one before.
        const NESTED = 1 << 34;
        /// Declarations in its header, such as nested routines, see its parameters.
        const PARAMETERS_FIRST = 1 << 35;
        /// The test holds where the name does not have the type.
        const NEGATED = 1 << 36;
        /// The name stands where only a protocol can, although a class may have it too.
        const PROTOCOL = 1 << 37;
        /// Several patterns each take one element of the value.
        const UNPACKS = 1 << 39;
        /// The node is the source of the import, and also becomes a name for it.
        const BARE = 1 << 40;
        /// The parameter or the assignment also declares a field.
        const DECLARES_FIELD = 1 << 41;
        /// The name means its own spelling in Pascal case, as `rep-counter` does `RepCounter`.
        const PASCAL_CASE = 1 << 42;
        /// The member or the callee is that of the base class.
        const OF_SUPER = 1 << 43;
        /// The `@match` is worth the value that it inspects.
        const CASCADE = 1 << 44;
        /// The type's members stand beside its header, with no node around them.
        const BODILESS = 1 << 45;
        /// The pattern only wraps a name, as `*name` and `name[]` do.
        const DECLARATOR = 1 << 46;
        /// The `@value` is expected to have the type of the `@item`.
        const LIKE_ITEM = 1 << 47;
        /// The cases of the `@match` are a function of its subject.
        const LAMBDA = 1 << 48;
        /// Each variable reads the member of `this` whose name is its own after the `prefix`.
        const READERS = 1 << 49;
        /// An object or a callee that starts with a dot starts at the type that the node should have.
        const PASSES_CONTEXT = 1 << 50;
        /// The record has a `this` and a scope of its own, which a literal has not.
        const ANONYMOUS_CLASS = 1 << 51;
        /// The word means the current module only in a path, and in an import the path before it.
        const PATH_ONLY = 1 << 52;
        /// The embedded text is in another language, and runs later as a part of the class around it.
        const TRANSLATED = 1 << 53;
        /// The keywords of the call may name fields of what it makes or looks for.
        const KEYWORD_FIELDS = 1 << 54;
        /// A promise does there as well as a value.
        const EITHER = 1 << 55;
        /// A function that is put into a field runs where the field is called.
        const STORES = 1 << 57;
        /// The operator is worth its first operand, unless the repository defines it.
        const LIKE_OBJECT = 1 << 58;
        /// The call gives an instance of the class that is its first argument.
        const INSTANTIATES = 1 << 56;
    }
}
