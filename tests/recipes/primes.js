// Spends its time in isPrime(), for Documentation/recipes.md.
function isPrime(n) {
	for (let divisor = 2; divisor * divisor <= n; divisor++) {
		if (n % divisor === 0)
			return false;
	}
	return true;
}

function countPrimes(limit) {
	let count = 0;
	for (let n = 2; n < limit; n++)
		count += isPrime(n);
	return count;
}

console.log(countPrimes(3000000));
