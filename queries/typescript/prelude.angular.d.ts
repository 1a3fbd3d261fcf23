// Angular's injection, its signals and its test bed. A class is a token by being something that
// makes its instance.

type ProviderToken<T> = (new () => T) | InjectionToken<T>;
declare class InjectionToken<T> {
  constructor(description: string, options?: { factory: () => T });
}
declare function inject<T>(token: ProviderToken<T>, options?: unknown): T;
declare function forwardRef<T>(find: () => T): T;
declare function runInInjectionContext<T>(injector: unknown, run: () => T): T;
declare class Injector {
  static create(options: unknown): Injector;
  get<T>(token: ProviderToken<T>, ...options: unknown[]): T;
}
declare class EnvironmentInjector extends Injector {}

interface Signal<T> { (): T }
interface WritableSignal<T> extends Signal<T> {
  update(change: (value: T) => T): void;
  asReadonly(): Signal<T>;
}
type InputSignal<T> = Signal<T>;
type ModelSignal<T> = WritableSignal<T>;
interface __Input { <T>(first?: T): Signal<T>; required<T>(): Signal<T> }
interface __Child {
  <T>(locator: ProviderToken<T>, options?: unknown): Signal<T>;
  required<T>(locator: ProviderToken<T>, options?: unknown): Signal<T>;
}
declare function signal<T>(first: T, options?: unknown): WritableSignal<T>;
declare function computed<T>(make: () => T, options?: unknown): Signal<T>;
declare const input: __Input;
declare const model: __Input;
declare const viewChild: __Child;
declare const contentChild: __Child;
declare function viewChildren<T>(locator: ProviderToken<T>, options?: unknown): Signal<T[]>;
declare function contentChildren<T>(locator: ProviderToken<T>, options?: unknown): Signal<T[]>;
declare class QueryList<T> extends Array<T> { first: T; last: T; get(index: number): T; toArray(): T[] }

declare class ComponentRef<T> { instance: T; injector: Injector }
declare class ViewContainerRef {
  createComponent<T>(component: new () => T, options?: unknown): ComponentRef<T>;
}
declare class DebugElement { injector: Injector }
declare class ComponentFixture<T> {
  componentInstance: T;
  componentRef: ComponentRef<T>;
  debugElement: DebugElement;
}
declare class TestBed {
  static configureTestingModule(module: unknown): typeof TestBed;
  static inject<T>(token: ProviderToken<T>, ...options: unknown[]): T;
  static get<T>(token: ProviderToken<T>, ...options: unknown[]): T;
  static createComponent<T>(component: new () => T): ComponentFixture<T>;
  static runInInjectionContext<T>(run: () => T): T;
}
declare function getTestBed(): typeof TestBed;

// An observable is whatever hands values to its subscribers.
declare function toSignal<T>(source: { subscribe(next: (value: T) => void): unknown }, options?: unknown): Signal<T>;
declare function linkedSignal<T>(make: () => T, options?: unknown): WritableSignal<T>;
