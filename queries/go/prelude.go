// The built-in and standard types that carry a project's types from one call to the next. A name
// from a package is written `package_Name`. `__item` and `__range` stand for `[]` and `range`.
package builtin

type slice[T any] interface {
	__item() T
	__range() (int, T)
}

type mapping[K any, V any] interface {
	__item() V
	__range() (K, V)
}

type channel[T any] interface {
	__item() T
	__range() T
}

type error interface{ Error() string }
type byte = uint8
type rune = int32

func append[S any](items S, more ...any) S

type fmt_Stringer interface{ String() string }
type io_Reader interface{ Read([]byte) (int, error) }
type io_Writer interface{ Write([]byte) (int, error) }
type io_Closer interface{ Close() error }

type iter_Seq[T any] interface{ __range() T }
type iter_Seq2[K any, V any] interface{ __range() (K, V) }

type atomic_Pointer[T any] interface {
	Load() T
	Swap(T) T
}

func sync_OnceValue[F any](make F) F
func slices_Clone[S any](items S) S
func slices_Concat[S any](items ...S) S
func slices_Values[T any](items []T) iter_Seq[T]
func slices_Backward[T any](items []T) iter_Seq2[int, T]
func slices_Collect[T any](items iter_Seq[T]) []T
func maps_Clone[M any](items M) M
func maps_Values[K any, V any](items map[K]V) iter_Seq[V]
