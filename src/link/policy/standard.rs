//! The names of standard types and members that the linker has to know.

pub struct Standard {
    /// The prelude type whose members everything has.
    pub root: Option<Root>,
    /// The prelude type that a tuple behaves as.
    pub sequence: Option<&'static str>,
    /// The prelude class whose members every function has.
    pub function: Option<&'static str>,
    /// The prelude class that every enum derives from, with the enum as its argument.
    pub enumeration: Option<&'static str>,
    /// The prelude type that an object literal fits, with the type of its values as the last argument.
    pub record: Option<&'static str>,
    /// The prelude trait whose argument lends its members to the implementor.
    pub deref: Option<&'static str>,
    /// The prelude type whose members are tried last, for those that common macros add.
    pub generated: Option<&'static str>,
    pub containers: Option<Containers>,
    /// The member that gives an item of anything but a tuple. Without it the first item of a
    /// single value is that value.
    pub element_member: Option<&'static str>,
    /// The member that answers for all the members that a class lacks.
    pub catch_all_member: Option<&'static str>,
    /// The method of a class's attribute that gives what reading the attribute does.
    pub descriptor: Option<&'static str>,
    /// The member that leads from a pointer on. What the repository's own gives is asked in turn.
    pub dereference: Option<&'static str>,
    /// The members of a function that call it, with its receiver as their first argument.
    pub invokers: &'static [&'static str],
    /// What stands before the number of a tuple's item, where those count from one.
    pub position_prefix: Option<&'static str>,
    /// What stands before the name of a class in that of its destructor.
    pub destructor_prefix: Option<&'static str>,
    /// The words, with space between them, that need no import and that the prelude leaves out.
    pub builtins: Option<&'static str>,
    /// External types that say nothing of a value.
    pub any_types: &'static [&'static str],
    /// External classes that make the attributes of a subclass its instances.
    pub enum_bases: &'static [&'static str],
    /// Standard classes that make the fields of a subclass the items of a tuple.
    pub tuple_bases: &'static [&'static str],
    /// Standard classes that make a subclass fit whatever has its members.
    pub protocol_bases: &'static [&'static str],
}

#[derive(Clone, Copy)]
pub enum Root {
    /// Of the types that the repository and the prelude declare.
    OfDeclared(&'static str),
    /// Of external types too.
    OfAll(&'static str),
}

/// The prelude types whose public members are all known.
pub struct Containers {
    pub types: &'static [&'static str],
    /// Those that the prelude leaves out, with space between them.
    pub members: &'static str,
}

impl Standard {
    pub const NONE: Self = Self {
        root: None,
        sequence: None,
        function: None,
        enumeration: None,
        record: None,
        deref: None,
        generated: None,
        containers: None,
        element_member: None,
        catch_all_member: None,
        descriptor: None,
        dereference: None,
        invokers: &[],
        position_prefix: None,
        destructor_prefix: None,
        builtins: None,
        any_types: &[],
        enum_bases: &[],
        tuple_bases: &[],
        protocol_bases: &[],
    };

    pub(in crate::link) fn position_of(&self, member: &str) -> Option<usize> {
        member.strip_prefix(self.position_prefix?)?.parse::<usize>().ok()?.checked_sub(1)
    }

    pub(in crate::link) fn root_name(&self) -> Option<&'static str> {
        self.root.map(|(Root::OfDeclared(name) | Root::OfAll(name))| name)
    }
}

/// The names that mean the same to the linker in every prelude.
pub mod intrinsic {
    /// The member that gives what iterating does.
    pub const ITEM: &str = "__item";
    /// The member that gives what awaiting does.
    pub const AWAITED: &str = "__awaited";
    /// The member that gives what a generator yields.
    pub const YIELDED: &str = "__yielded";
    /// The type that stands for its argument with each item awaited.
    pub const SETTLED: &str = "__Settled";
    /// The type of a block whose receiver and parameter is its argument.
    pub const EVALUATED: &str = "__Evaluated";
    /// The type that holds a value or null. For a type that can be null itself, it is that type.
    pub const NULLABLE: &str = "Nullable";
    /// The generic that, unless it is given, stands for the class in whose body the instance is kept.
    pub const HOLDER: &str = "__Holder";
    /// The parameter for all other keywords, if those name fields of its type.
    pub const FIELDS: &str = "__fields";
    /// In such a keyword, it leads on to a field of that field.
    pub const FIELD_SEPARATOR: &str = "__";
    /// The package whose members the module rules look for in all of the repository.
    pub const REPOSITORY: &str = "__repository";
}
