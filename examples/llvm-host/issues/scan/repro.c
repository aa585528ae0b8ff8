#include <omp.h>
#include <stdio.h>

int main(void) {
  int on_host = 1, bad = 0;
#pragma omp target map(from: on_host)
  on_host = omp_is_initial_device();

  int prefix[64], sum = 0;
#pragma omp target map(from: prefix) map(tofrom: sum)
#pragma omp parallel for reduction(inscan, +: sum)
  for (int k = 0; k < 64; k++) {
    sum += k;
#pragma omp scan inclusive(sum)
    prefix[k] = sum;
  }
  for (int k = 0; k < 64; k++) bad += prefix[k] != k * (k + 1) / 2;

  printf("bad= %d\n", bad);
  printf("RESULT ran_on_host=%d check=%s\n", on_host, bad ? "fail" : "pass");
  return 0;
}
