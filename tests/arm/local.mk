TESTS += tests/arm/a64.test tests/arm/a32.test tests/arm/scalar.test
