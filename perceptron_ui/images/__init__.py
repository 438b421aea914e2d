"""Runs on images: weights as pictures, a confusion matrix, mistakes, and a drawing pad."""
