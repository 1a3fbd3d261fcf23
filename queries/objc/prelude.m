// The standard classes that carry a project's types from one call to the next. `__initialise` stands for
// each initialiser that is not the project's.

@interface NSObject
+ (instancetype)alloc;
+ (instancetype)new;
- (instancetype)__initialise;
- (instancetype)copy;
@end

@interface NSArray<T> : NSObject
@property T firstObject;
@property T lastObject;
- (T)objectAtIndex:(int)index;
@end

@interface NSMutableArray<T> : NSObject
@property T firstObject;
@property T lastObject;
- (T)objectAtIndex:(int)index;
@end
