// A mock has the members of what it stands in for.

type Mocked<T> = T;
type MockedObject<T> = T;
type MockProxy<T> = T;
type DeepMockProxy<T> = T;
type DeepMocked<T> = T;
type SpyObj<T> = T;
type SinonStubbedInstance<T> = T;
