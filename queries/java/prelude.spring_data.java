// Spring Data's repositories, which hand out the entities of a project.

interface CrudRepository<T, K> {
  Optional<T> findById(K id); List<T> findAll(); List<T> findAllById(Object ids); T save(T entity); List<T> saveAll(Object entities);
}
interface ListCrudRepository<T, K> extends CrudRepository<T, K> {}
interface PagingAndSortingRepository<T, K> extends CrudRepository<T, K> {}
interface MongoRepository<T, K> extends CrudRepository<T, K> { T insert(T entity); }
interface JpaRepository<T, K> extends CrudRepository<T, K> {
  T getOne(K id); T getById(K id); T getReferenceById(K id); T saveAndFlush(T entity);
}
interface Slice<T> extends Iterable<T> {
  List<T> getContent(); List<T> toList(); Stream<T> stream(); <U> Page<U> map(Function<T, U> map);
}
interface Page<T> extends Slice<T> {}
