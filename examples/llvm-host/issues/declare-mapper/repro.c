#include <omp.h>
#include <stdio.h>

struct vector {
  int length;
  int *items;
};
#pragma omp declare mapper(struct vector v) map(v, v.items[0:v.length])

int main(void) {
  int on_host = 1, bad = 0;
#pragma omp target map(from: on_host)
  on_host = omp_is_initial_device();

  int storage[4] = {0};
  struct vector ones = {4, storage};
#pragma omp target map(tofrom: ones)
  for (int k = 0; k < ones.length; k++) ones.items[k] = 1;
  for (int k = 0; k < 4; k++) bad += storage[k] != 1;

  printf("bad= %d\n", bad);
  printf("RESULT ran_on_host=%d check=%s\n", on_host, bad ? "fail" : "pass");
  return 0;
}
