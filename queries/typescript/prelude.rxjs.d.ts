// RxJS. What is awaited of a stream is what Angular's `async` pipe makes of it. Its operators are
// not declared, so what comes out of a pipe may be anything.

declare class Observable<T> {
  __awaited: T;
  subscribe(next?: (value: T) => void, ...others: unknown[]): Subscription;
  pipe(...operators: unknown[]): any;
  toPromise(): Promise<T>;
}
declare class Subject<T> extends Observable<T> { next(value?: T): void; complete(): void; asObservable(): Observable<T> }
declare class ReplaySubject<T> extends Subject<T> {}
declare class BehaviorSubject<T> extends Subject<T> { constructor(first: T); value: T; getValue(): T }
declare class Subscription { unsubscribe(): void }
declare function of<T>(...values: T[]): Observable<T>;
declare function firstValueFrom<T>(source: Observable<T>, options?: unknown): Promise<T>;
declare function lastValueFrom<T>(source: Observable<T>, options?: unknown): Promise<T>;
