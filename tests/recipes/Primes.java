// Spends its time in isPrime(), for Documentation/recipes.md.
class Primes {
	static boolean isPrime(int n) {
		for (int divisor = 2; divisor * divisor <= n; divisor++) {
			if (n % divisor == 0)
				return false;
		}
		return true;
	}

	static int countPrimes(int limit) {
		int count = 0;
		for (int n = 2; n < limit; n++)
			count += isPrime(n) ? 1 : 0;
		return count;
	}

	public static void main(String[] args) {
		System.out.println(countPrimes(3000000));
	}
}
