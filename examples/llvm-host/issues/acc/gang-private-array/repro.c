#include <openacc.h>
#include <stdio.h>

int main(void) {
  int on_host = 1, bad = 0;
#pragma acc parallel num_gangs(1) copyout(on_host)
  on_host = acc_on_device(acc_device_host);

  int sums[64], scratch[32];
#pragma acc parallel loop gang private(scratch) copyout(sums)
  for (int gang = 0; gang < 64; gang++) {
#pragma acc loop vector
    for (int k = 0; k < 32; k++) scratch[k] = gang;
    int sum = 0;
    for (int k = 0; k < 32; k++) sum += scratch[k];
    sums[gang] = sum;
  }
  for (int gang = 0; gang < 64; gang++) bad += sums[gang] != 32 * gang;

  printf("bad= %d\n", bad);
  printf("RESULT ran_on_host=%d check=%s\n", on_host, bad ? "fail" : "pass");
  return 0;
}
