// The standard types that carry a project's types from one call to the next. `__index` stands for `[]`.
unit System;

interface

type
  TObject = class
    constructor Create;
    procedure Free;
  end;
  TArray<T> = class
    function __index: T;
  end;
  TList<T> = class(TArray<T>)
    property Items: TArray<T>;
    function First: T;
    function Last: T;
  end;
  TObjectList<T> = class(TList<T>)
  end;
  TDictionary<K, V> = class(TArray<V>)
    property Items: TArray<V>;
  end;

implementation

end.
