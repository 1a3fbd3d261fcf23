// Reactor's streams, through which the values of a reactive project pass.

interface __Publisher<T> {}
class Mono<T> implements __Publisher<T> {
  static <A> Mono<A> just(A a); static <A> Mono<A> fromCallable(Callable<A> make); static <A> Mono<A> fromSupplier(Supplier<A> make);
  static <A> Mono<A> defer(Supplier<Mono<A>> make);
  <U> Mono<U> map(Function<T, U> map); <U> Mono<U> mapNotNull(Function<T, U> map); <U> Mono<U> flatMap(Function<T, Mono<U>> map);
  <U> Flux<U> flatMapMany(Function<T, __Publisher<U>> map); <U> Flux<U> flatMapIterable(Function<T, Iterable<U>> map);
  Mono<Void> then(); <U> Mono<U> then(Mono<U> next); <U> Mono<U> thenReturn(U value); <U> Flux<U> thenMany(__Publisher<U> next);
  Mono<T> filter(Predicate<T> test); Mono<T> doOnNext(Consumer<T> visit); Mono<T> doOnSuccess(Consumer<T> visit);
  Mono<T> doOnError(Object... visit); Mono<T> onErrorResume(Object... other); Mono<T> onErrorMap(Object... map);
  Mono<T> switchIfEmpty(Object other); Mono<T> defaultIfEmpty(T other); Mono<T> subscribeOn(Object on); Mono<T> publishOn(Object on);
  Mono<T> retryWhen(Object when); Mono<T> timeout(Object... limit); Mono<T> cache(Object... time); Flux<T> flux();
  T block(Object... limit); Optional<T> blockOptional(Object... limit);
}
class Flux<T> implements __Publisher<T> {
  static <A> Flux<A> just(A... items); static <A> Flux<A> fromIterable(Iterable<A> items); static <A> Flux<A> fromStream(Stream<A> items);
  <U> Flux<U> map(Function<T, U> map); <U> Flux<U> mapNotNull(Function<T, U> map);
  <U> Flux<U> flatMap(Function<T, __Publisher<U>> map, int... limits); <U> Flux<U> concatMap(Function<T, __Publisher<U>> map);
  <U> Flux<U> flatMapIterable(Function<T, Iterable<U>> map);
  Flux<T> filter(Predicate<T> test); Flux<T> doOnNext(Consumer<T> visit); Flux<T> takeWhile(Predicate<T> test);
  Flux<T> sort(Comparator<T>... order); Flux<T> take(Object limit); Flux<T> skip(Object count);
  Flux<T> doOnError(Object... visit); Flux<T> onErrorResume(Object... other); Flux<T> switchIfEmpty(Object other);
  Flux<T> subscribeOn(Object on); Flux<T> publishOn(Object on);
  Mono<List<T>> collectList(); Mono<T> next(); Mono<T> single(); Mono<T> last(); T blockFirst(Object... limit); T blockLast(Object... limit);
}
