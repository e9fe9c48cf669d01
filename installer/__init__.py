"""Builds the Windows installer: python -m installer"""
