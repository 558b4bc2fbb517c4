"""Below the threshold: least squares through orthonormal polynomials."""
