#include <omp.h>
#include <stdio.h>

int main(void) {
  int on_host = 1, bad = 0;
#pragma omp target map(from: on_host)
  on_host = omp_is_initial_device();

  int order[64], next = 0;
#pragma omp target parallel for ordered num_threads(4) map(from: order) map(tofrom: next)
  for (int k = 0; k < 64; k++) {
#pragma omp ordered
    order[next++] = k;
  }
  for (int k = 0; k < 64; k++) bad += order[k] != k;

  printf("bad= %d\n", bad);
  printf("RESULT ran_on_host=%d check=%s\n", on_host, bad ? "fail" : "pass");
  return 0;
}
