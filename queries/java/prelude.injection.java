// Containers that hand out an object by its class: Spring's, and those of Jakarta EE.

interface BeanFactory {
  <T> T getBean(Class<T> type, Object... arguments); <T> T getBean(String name, Class<T> type);
  <T> T getBean(); <T> ObjectProvider<T> getBeanProvider(Class<T> type);
}
interface ListableBeanFactory extends BeanFactory { <T> Map<String, T> getBeansOfType(Class<T> type, Object... options); }
interface AutowireCapableBeanFactory extends BeanFactory { <T> T createBean(Class<T> type); }
interface ConfigurableListableBeanFactory extends ListableBeanFactory {}
interface DefaultListableBeanFactory extends ConfigurableListableBeanFactory {}
interface ApplicationContext extends ListableBeanFactory { AutowireCapableBeanFactory getAutowireCapableBeanFactory(); }
interface ConfigurableApplicationContext extends ApplicationContext { ConfigurableListableBeanFactory getBeanFactory(); }
interface WebApplicationContext extends ApplicationContext {}
class GenericApplicationContext implements ConfigurableApplicationContext {}
class AnnotationConfigApplicationContext extends GenericApplicationContext {}
class ClassPathXmlApplicationContext implements ConfigurableApplicationContext {}

interface ObjectFactory<T> { T getObject(Object... arguments); }
interface ObjectProvider<T> extends ObjectFactory<T>, Iterable<T> {
  T getIfAvailable(Object... other); T getIfUnique(Object... other);
  void ifAvailable(Consumer<T> visit); void ifUnique(Consumer<T> visit); Stream<T> stream(); Stream<T> orderedStream();
}
interface Provider<T> { T get(); }
interface Instance<T> extends Provider<T>, Iterable<T> { <U> Instance<U> select(Class<U> type, Object... qualifiers); Stream<T> stream(); }
class CDI implements Instance<Object> { static CDI current(); }
