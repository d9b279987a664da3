#ifdef __cplusplus
extern "C" {
#endif
int sum_to(int limit);
int product_to(int limit);
int doubled(int value);
#ifdef __cplusplus
}
#endif
