# Spends its time in is_prime(), for Documentation/recipes.md.
def is_prime(n):
    divisor = 2
    while divisor * divisor <= n:
        if n % divisor == 0:
            return False
        divisor += 1
    return True


def count_primes(limit):
    count = 0
    for n in range(2, limit):
        count += is_prime(n)
    return count


print(count_primes(200000))
