#include <omp.h>
#include <stdio.h>

int main(void) {
  int on_host = 1, bad = 0;
#pragma omp target map(from: on_host)
  on_host = omp_is_initial_device();

  int length = 8, sum = 0;
#pragma omp target map(tofrom: sum)
  {
    int scratch[length];
    for (int k = 0; k < length; k++) scratch[k] = k;
    for (int k = 0; k < length; k++) sum += scratch[k];
  }
  bad = sum != 28;

  printf("bad= %d\n", bad);
  printf("RESULT ran_on_host=%d check=%s\n", on_host, bad ? "fail" : "pass");
  return 0;
}
