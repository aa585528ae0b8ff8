program repro
  use openacc
  implicit none
  logical :: on_host
  integer :: bad
  integer :: scratch(8)
  integer :: k, sums(64)

  !$acc parallel num_gangs(1) copyout(on_host)
  on_host = acc_on_device(acc_device_host)
  !$acc end parallel

  !$acc parallel loop gang private(scratch) copyout(sums)
  do k = 1, 64
    scratch(:) = k
    sums(k) = sum(scratch)
  end do
  bad = count(sums /= [(8 * k, k = 1, 64)])

  print "(a,i0)", "bad= ", bad
  print "(a,l1,2a)", "RESULT ran_on_host=", on_host, " check=", merge("pass", "fail", bad == 0)
end program repro
