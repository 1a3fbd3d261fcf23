//! Reopened classes, mixins, singleton methods, and constants that are found by nesting.

use super::{Form, Kind};

pub const KINDS: &[Kind] = &[
    Kind {
        paths: &[
            "rb/lib/$p.rb",
            "rb/lib/$p.rb",
            "rb/lib/kit/$p.rb",
            "rb/app/$p.rb",
            "rb/spec/$p.rb",
        ],
        headers: &["", "require '$p'", "require 'kit/$p'", "require_relative '$p'"],
        items: &[
            "class $T\n  def initialize\n    @$v = $T.new\n  end\n  def $l\n    @$v\n  end\nend",
            "class $T < $T\n  attr_accessor :$v\n  def $l\n    super.$l\n  end\nend",
            "class $T\n  include $n\n  prepend $n::$n\n  def run\n    $l.$l\n  end\nend",
            "class $T\n  extend $n\n  def self.build\n    new\n  end\nend",
            "class $T\n  class << self\n    include $n\n    def $l\n      $T.build\n    end\n  end\nend",
            "class $T\n  alias_method :$l, :$l\n  def method_missing(name)\n    $T.new\n  end\nend",
            "class $n::$T < $T\n  ONE = $T.new\n  def $l\n    ONE\n  end\nend",
            "def $T.$l\n  $T.new\nend",
            "module $n\n  include $n\n  def $l\n    $T.new\n  end\nend",
            "module $n\n  module $n\n    def $v\n      $l\n    end\n  end\nend",
            "module $n\n  module ClassMethods\n    def build\n      $T.new\n    end\n  end\n  def self.included(base)\n    base.extend(ClassMethods)\n  end\nend",
            "module $n\n  module_function\n  def $l\n    $T::ONE\n  end\nend",
            "module $n\n  class $T\n    def run\n      $T.new.$l.$l\n      ::$T.build.$v\n      ONE.$l\n    end\n  end\nend",
            "module $n\n  $T = $n::$T\nend",
            "ONE = $T.build",
            "$T.include($n)",
            "def $l\n  $T.new.$l.$l\n  $T.build.$v.$l\n  $n::$T.$l.$l\n  $n.$l.$l\n  $T::ONE.$l\nend",
        ],
        form: Form::Source,
    },
    // An edit to one of these bodies changes nothing but an inferred result.
    Kind {
        paths: &["rb/made/$p.rb", "rb/used/$p.rb"],
        headers: &["made_one.trunk\nmade_two.trunk\nmade_three.trunk"],
        items: &[
            "def made_$p\n  Young$T.new\nend",
            "def made_$p\n  Young$T.new\nend",
            "class Young$T\n  def trunk; end\nend",
        ],
        form: Form::Source,
    },
];
