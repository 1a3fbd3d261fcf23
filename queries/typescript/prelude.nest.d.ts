// What hands out the providers of NestJS. A class is a token by being something that makes its
// instance.

declare class ModuleRef {
  get<T>(token: new () => T, options?: unknown): T;
  resolve<T>(token: new () => T, ...options: unknown[]): Promise<T>;
  create<T>(type: new () => T, ...options: unknown[]): Promise<T>;
}

interface INestApplicationContext {
  get<T>(token: new () => T, options?: unknown): T;
  resolve<T>(token: new () => T, ...options: unknown[]): Promise<T>;
  select(module: unknown): INestApplicationContext;
  init(): Promise<this>;
}
interface INestApplication extends INestApplicationContext {}
interface INestMicroservice extends INestApplicationContext {}
interface NestExpressApplication extends INestApplicationContext {}
interface NestFastifyApplication extends INestApplicationContext {}

declare class NestFactory {
  static create(module: unknown, ...options: unknown[]): Promise<INestApplication>;
  static createApplicationContext(module: unknown, options?: unknown): Promise<INestApplicationContext>;
  static createMicroservice(module: unknown, options?: unknown): Promise<INestMicroservice>;
}

interface TestingModule extends INestApplicationContext {
  createNestApplication(...options: unknown[]): INestApplication;
  createNestMicroservice(options: unknown): INestMicroservice;
}
interface OverrideBy {
  useValue(value: unknown): TestingModuleBuilder;
  useClass(type: unknown): TestingModuleBuilder;
  useFactory(options: unknown): TestingModuleBuilder;
  useModule(module: unknown): TestingModuleBuilder;
}
interface TestingModuleBuilder {
  overrideProvider(token: unknown): OverrideBy;
  overrideGuard(token: unknown): OverrideBy;
  overrideInterceptor(token: unknown): OverrideBy;
  overrideFilter(token: unknown): OverrideBy;
  overridePipe(token: unknown): OverrideBy;
  overrideModule(module: unknown): OverrideBy;
  useMocker(make: unknown): TestingModuleBuilder;
  setLogger(logger: unknown): TestingModuleBuilder;
  compile(options?: unknown): Promise<TestingModule>;
}
declare class Test {
  static createTestingModule(metadata: unknown, options?: unknown): TestingModuleBuilder;
}
